// Package atomicfile replaces files so that no reader, and no crash of ours, ever sees half of one.
package atomicfile

import (
	"errors"
	"io/fs"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"time"
)

const tempPrefix = ".rigbuild-tmp-"

// IsTemporary reports whether a file's name is one that Write uses before renaming. A killed process may leave one.
func IsTemporary(name string) bool { return strings.HasPrefix(name, tempPrefix) }

// Write replaces the file at path, making its folder if need be.
func Write(path string, parts ...[]byte) error {
	temp := filepath.Join(filepath.Dir(path), tempPrefix+strconv.FormatUint(rand.Uint64(), 36))
	file, err := Create(temp)
	if err != nil {
		return err
	}
	for _, part := range parts {
		if err == nil {
			_, err = file.Write(part)
		}
	}
	if err = errors.Join(err, file.Close()); err == nil {
		err = Rename(temp, path)
	}
	if err != nil {
		_ = os.Remove(temp) // the first error is the one to report
	}
	return err
}

// Create makes a file that must not exist yet, and its folder if need be.
func Create(path string) (*os.File, error) {
	for tries := 1; ; tries++ { // another build may remove the folder again while it is empty
		file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_EXCL|noPoll, 0o666)
		if !errors.Is(err, fs.ErrNotExist) || tries == 4 {
			return file, err
		}
		if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
}

// Rename is os.Rename, tried again for two seconds while a virus scanner, an indexer or a viewer on
// Windows has the target open.
func Rename(from, to string) error {
	for wait := time.Millisecond; ; wait *= 2 {
		if err := os.Rename(from, to); !blocked(err) || wait > time.Second {
			return err
		}
		time.Sleep(wait)
	}
}
