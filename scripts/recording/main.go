// Recording makes the README's animation of where and find. It builds rtsearch, runs it on the example shop in a
// terminal, and prints the screens as an SVG. Only the timing is made up, and GOROOT is shown by its name.
// Run it in the root of the repository:
//
//	go run ./scripts/recording >docs/recording.svg
package main

import (
	"errors"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("recording: ")
	if err := run(); err != nil {
		log.Fatal(err)
	}
}

func run() error {
	scratch, err := os.MkdirTemp("", "recording")
	if err != nil {
		return err
	}
	defer os.RemoveAll(scratch)
	build := exec.Command("go", "build", "-o", filepath.Join(scratch, "rtsearch"), "./cmd/rtsearch")
	build.Stderr = os.Stderr
	if err := build.Run(); err != nil {
		return err
	}
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return err
	}

	// The runs keep their records in the scratch folder, so that none of the user's can answer.
	t := newTerminal("examples/shop", strings.TrimSpace(string(goroot)),
		"PATH="+scratch+string(os.PathListSeparator)+os.Getenv("PATH"),
		"XDG_RUNTIME_DIR="+scratch, "TMPDIR="+scratch, "TERM=xterm-256color", "NO_COLOR=")
	err = errors.Join(
		t.run(`rtsearch run -- -get /products/kettle | grep stock`, 2*time.Second),
		t.run(`rtsearch where "Only 3 left in stock"`, 7*time.Second))
	if err != nil {
		return err
	}
	poster := len(t.frames) - 1
	t.clear()
	if err := t.runToPrompt(`rtsearch find "Only 3 left" -- -get /products/kettle`, 7*time.Second); err != nil {
		return err
	}

	svg := animate(t.frames, poster)
	repository, err := os.Getwd()
	if err != nil {
		return err
	}
	if strings.Contains(svg, scratch) || strings.Contains(svg, repository) {
		return errors.New("the screen shows a path of this machine")
	}
	_, err = fmt.Print(svg)
	return err
}
