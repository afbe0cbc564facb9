package reapitest

import (
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"sync"
	"testing"
	"time"

	"github.com/rigbuild/rigbuild/internal/testenv"
)

// Reference is Bazel's reference server, running.
type Reference struct {
	Host string
	// Store is the folder of its blobs and results.
	Store string
	// Kill ends it at once.
	Kill func()
}

// StartReference runs the script that RIGBUILD_REAPI_SERVER names, which takes a port and a folder, until the test ends.
func StartReference(t testing.TB) *Reference {
	script, dir, listener := testenv.Env(t, "RIGBUILD_REAPI_SERVER"), t.TempDir(), listen(t)
	r := &Reference{Host: listener.Addr().String(), Store: filepath.Join(dir, "cas")}
	_, port, _ := net.SplitHostPort(r.Host)
	_ = listener.Close() // it only found a free port
	command, ended := exec.Command(script, port, dir), make(chan struct{})
	log, err := os.Create(filepath.Join(dir, "log"))
	if command.Stderr = log; err == nil {
		err = command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	go func() {
		_, _ = command.Wait(), log.Close() // it ends by being killed
		close(ended)
	}()
	r.Kill = sync.OnceFunc(func() {
		_ = command.Process.Kill() // it may have ended
		<-ended
	})
	t.Cleanup(r.Kill)
	for limit := time.After(3 * time.Minute); ; {
		if conn, err := net.Dial("tcp", r.Host); err == nil && conn.Close() == nil {
			return r
		}
		select {
		case <-time.After(50 * time.Millisecond):
			continue
		case <-ended:
		case <-limit:
		}
		said, _ := os.ReadFile(log.Name())
		t.Fatalf("the server did not start:\n%s", said)
	}
}
