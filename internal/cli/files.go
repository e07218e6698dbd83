package cli

// This file reads and writes the files that flags name, and keeps a command from overwriting the wrong one.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/diagnose/trace"
	"github.com/rtsearch/rtsearch/internal/source"
)

// An htmlFlag is the value of --html.
type htmlFlag struct{ file string }

// add adds the flag. The noun names the page's contents in the help, such as "ranking".
func (h *htmlFlag) add(flags *pflag.FlagSet, noun string) {
	flags.StringVar(&h.file, "html", "", "also write the "+noun+" to `FILE`, as a page")
}

// check returns an error if the page could not be written, or would replace a file that the user needs.
func (h *htmlFlag) check(output *outputFlags) error {
	switch {
	case h.file != "" && filepath.Clean(h.file) == filepath.Clean(output.file):
		return errors.New("--html and -o name the same file")
	case strings.HasPrefix(h.file, "-"):
		return errors.New("--html takes the name of a file")
	case isTrace(h.file): // as in "merge --html a.json b.json", where the name of the page is missing
		return fmt.Errorf("--html would overwrite the trace %s", h.file)
	}
	return checkWritable(h.file)
}

// write writes the page of a result, if the flag was given.
func (h *htmlFlag) write(result interface{ WriteHTML(io.Writer) error }) error {
	return writeIfComplete(h.file, result.WriteHTML)
}

// checkWritable returns an error if a file is named, and is a folder or cannot be created. It changes no file.
func checkWritable(file string) error {
	if file == "" {
		return nil
	}
	f, err := os.OpenFile(file, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err == nil {
		closeErr := f.Close()
		removeErr := os.Remove(file)
		return errors.Join(closeErr, removeErr)
	}
	if info, statErr := os.Stat(file); statErr == nil && info.IsDir() {
		return fmt.Errorf("cannot write the results: %s is a folder", file)
	}
	if errors.Is(err, os.ErrExist) {
		return nil
	}
	return fmt.Errorf("cannot write the results: %w", err)
}

func isGoFile(name string) bool {
	info, err := os.Stat(name)
	return err == nil && !info.IsDir() && filepath.Ext(name) == ".go"
}

// isTrace reports whether a file holds the JSON events of a trace.
func isTrace(file string) bool { return isReadableAs(file, trace.Read) }

// isMutateReport reports whether a file holds the JSON events of mutate.
func isMutateReport(file string) bool { return isReadableAs(file, mutate.Read) }

// isReadableAs reports whether read accepts the contents of a file. It opens only a regular file, since a
// pipe would block.
func isReadableAs[T any](file string, read func(io.Reader) (T, error)) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := readFileWith(file, read)
	return err == nil
}

// readFileWith parses a file with read, after dropping any byte order mark. The error names the file.
func readFileWith[T any](file string, read func(io.Reader) (T, error)) (T, error) {
	var zero T
	data, err := os.ReadFile(file)
	if err != nil {
		return zero, err
	}
	parsed, err := read(bytes.NewReader(bytes.TrimPrefix(data, []byte(source.ByteOrderMark))))
	if err != nil {
		return zero, fmt.Errorf("%s: %w", file, err)
	}
	return parsed, nil
}

// writeIfComplete fills a file by calling write, if a file is named. If write fails, the file stays as it was.
func writeIfComplete(file string, write func(io.Writer) error) error {
	if file == "" {
		return nil
	}
	var whole bytes.Buffer
	if err := write(&whole); err != nil {
		return err
	}
	return os.WriteFile(file, whole.Bytes(), 0o666)
}
