package cli

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/pflag"
)

// A pageFlag is the value of --html.
type pageFlag struct{ file string }

func (p *pageFlag) add(flags *pflag.FlagSet, what string) {
	flags.StringVar(&p.file, "html", "", "also write the "+what+" to `FILE`, as a page")
}

func (p *pageFlag) check(output *outputFlags) error {
	if p.file != "" && filepath.Clean(p.file) == filepath.Clean(output.file) {
		return errors.New("--html and -o name the same file")
	} else if strings.HasPrefix(p.file, "-") {
		return errors.New("--html takes the name of a file")
	} else if isTrace(p.file) { // the name of the page was forgotten
		return fmt.Errorf("--html would overwrite the trace %s", p.file)
	}
	return (&outputFlags{file: p.file}).check()
}

func isTrace(file string) bool { return holds(file, readTrace) }

// holds reports whether a file can be read in some format. It does not wait on a pipe.
func holds[T any](file string, read func(string) (T, error)) bool {
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	_, err := read(file)
	return err == nil
}

func (p *pageFlag) write(result interface{ WriteHTML(io.Writer) error }) error {
	return writeWhole(p.file, result.WriteHTML)
}

// writeWhole writes a file, if one is named. It leaves the old one unless write succeeds.
func writeWhole(file string, write func(io.Writer) error) error {
	if file == "" {
		return nil
	}
	var whole bytes.Buffer
	if err := write(&whole); err != nil {
		return err
	}
	return os.WriteFile(file, whole.Bytes(), 0o666)
}
