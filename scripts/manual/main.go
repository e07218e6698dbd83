// Manual writes the man page and the shell completions of a release into a folder.
//
//	go run ./scripts/manual FOLDER VERSION DATE
//
// DATE is in the form of RFC 3339.
package main

import (
	"bytes"
	"compress/gzip"
	"errors"
	"io"
	"log"
	"os"
	"path/filepath"
	"time"

	"github.com/rtsearch/rtsearch/internal/cli"
)

func main() {
	log.SetFlags(0)
	log.SetPrefix("manual: ")
	if len(os.Args) != 4 {
		log.Fatal("usage: manual FOLDER VERSION DATE")
	}
	folder, version := os.Args[1], os.Args[2]
	date, err := time.Parse(time.RFC3339, os.Args[3])
	if err != nil {
		log.Fatal(err)
	}

	root := cli.Commands()
	files := map[string]func(io.Writer) error{
		"man/rtsearch.1.gz":         func(w io.Writer) error { return compress(w, manPage(root, version, date)) },
		"completions/rtsearch.bash": func(w io.Writer) error { return root.GenBashCompletionV2(w, true) },
		"completions/rtsearch.fish": func(w io.Writer) error { return root.GenFishCompletion(w, true) },
		"completions/rtsearch.ps1":  root.GenPowerShellCompletionWithDesc,
		"completions/_rtsearch":     root.GenZshCompletion,
	}
	for name, generate := range files {
		if err := writeFile(filepath.Join(folder, name), generate); err != nil {
			log.Fatal(err)
		}
	}
}

func compress(w io.Writer, text string) error {
	compressor := gzip.NewWriter(w)
	_, err := io.WriteString(compressor, text)
	return errors.Join(err, compressor.Close())
}

func writeFile(path string, generate func(io.Writer) error) error {
	var content bytes.Buffer
	if err := generate(&content); err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return err
	}
	return os.WriteFile(path, content.Bytes(), 0o666)
}
