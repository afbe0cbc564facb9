package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"net/http"
	"os/exec"
	"regexp"
	"time"
)

// timeViewer starts `view`, and fetches what its page needs to start playing. It then ends the command.
func timeViewer(command *exec.Cmd) (elapsed time.Duration, err error) {
	command.Stdout = nil
	lines := bufio.NewScanner(must(command.StdoutPipe()))
	address := regexp.MustCompile(`http://127\.0\.0\.1:\d+/`)
	start := time.Now()
	check(command.Start())
	defer func() {
		_ = command.Process.Kill() // it may have ended by itself
		_ = command.Wait()         // which reports the kill
	}()
	for lines.Scan() {
		if url := address.FindString(lines.Text()); url != "" {
			err := fetchFirstFrame(url)
			return time.Since(start), err
		}
	}
	return 0, errors.New("it printed no address")
}

func fetchFirstFrame(url string) error {
	var status struct{ Outputs []struct{ Version string } }
	text, err := fetch(url + "status")
	if err == nil {
		err = json.Unmarshal(text, &status)
	}
	if err != nil {
		return err
	}
	model := url + "model/" + status.Outputs[0].Version
	for _, part := range []string{url, model + "/summary", model + "/lod/0", model + "/deltas/0", model + "/poses/0"} {
		if _, err := fetch(part); err != nil {
			return err
		}
	}
	for image := 0; err == nil; image++ { // until there is no such image
		_, err = fetch(fmt.Sprint(model, "/image/", image))
	}
	return nil
}

func fetch(url string) ([]byte, error) {
	response, err := http.Get(url)
	if err != nil {
		return nil, err
	}
	var body bytes.Buffer
	body.Grow(int(max(response.ContentLength, 0)) + bytes.MinRead)
	_, err = body.ReadFrom(response.Body)
	if response.StatusCode != http.StatusOK {
		err = fmt.Errorf("%s: %s", url, body.String())
	}
	return body.Bytes(), errors.Join(err, response.Body.Close())
}
