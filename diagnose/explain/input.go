package explain

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
)

// maxInputSize limits the user's input, in bytes, so that naming the wrong file gives an error and not a long wait.
const maxInputSize = 16 << 20

// A Channel says how the program gets its input. Its value is the name of the command's flag.
type Channel string

// The channels.
const (
	Stdin    Channel = "stdin" // the input is the program's standard input
	File     Channel = "file"  // the input is in a file, whose path is an argument
	Argument Channel = "arg"   // the input is an argument
	Fuzz     Channel = "fuzz"  // the input is a value of an entry in the corpus of a fuzz test
)

// An Input is the failing input that the user has given.
type Input struct {
	Channel Channel
	Text    string
	Path    string // the file that the input was read from, or ""

	fuzzEntry *fuzzEntry // nil unless Channel is [Fuzz]
}

// ReadInput reads the input for a channel from the named file. For an [Argument], name is the input itself.
func ReadInput(channel Channel, name string) (*Input, error) {
	if channel == Argument {
		return &Input{Channel: channel, Text: name}, nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the input: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxInputSize+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the input: %w", err)
	}
	if len(data) > maxInputSize {
		return nil, fmt.Errorf("%s has more than %d MB, which is the limit", name, maxInputSize>>20)
	}
	in := &Input{Channel: channel, Text: string(data), Path: name}
	if channel == Fuzz {
		in.fuzzEntry, in.Text, err = parseFuzzEntry(name, in.Text)
		if err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return in, nil
}

// placeholder stands for the path of a [File], or the text of an [Argument], in the program's arguments.
const placeholder = "{}"

// substituteArg returns a copy of args in which value replaces each placeholder.
// If there is no placeholder, value becomes the last argument.
func substituteArg(args []string, value string) []string {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, placeholder) }) {
		return append(slices.Clone(args), value)
	}
	var substituted []string
	for _, arg := range args {
		substituted = append(substituted, strings.ReplaceAll(arg, placeholder, value))
	}
	return substituted
}

// errUndeliverable reports a text that the operating system could not pass as an argument.
var errUndeliverable = errors.New("an argument cannot hold a zero byte, or more than 100 KB; on Windows, it has to be UTF-8, and at most 15 KB")

// fitsArgument reports whether the operating system can pass a text as an argument.
func fitsArgument(text string) bool {
	if strings.Contains(text, "\x00") {
		return false
	}
	if runtime.GOOS == "windows" { // a command line has 32,767 characters of UTF-16, and quoting can double a text
		return utf8.ValidString(text) && len(text) <= 15<<10
	}
	return len(text) <= 100<<10
}

// deliver sends text, instead of in.Text, through the input's channel to a program that will run in the box's
// copy of dir. It returns the arguments for the program and, for [Stdin] and [File], the file that holds the text.
func (in *Input) deliver(text string, box *sandbox.Box, dir string, args []string) (_ []string, file string, _ error) {
	switch in.Channel {
	case Argument:
		if !fitsArgument(text) {
			return nil, "", errUndeliverable
		}
		return substituteArg(args, text), "", nil
	case Fuzz:
		if err := in.fuzzEntry.write(box, dir, text); err != nil {
			return nil, "", err
		}
		return append([]string{in.fuzzEntry.runFlag()}, args...), "", nil
	case Stdin:
		file = filepath.Join(box.SharedDir(), "input") // a file in InputDir would have to be removed after each run
	case File:
		name := "input"
		if in.Path != "" {
			name = filepath.Base(in.Path) // the program may choose a format by the file's name
		}
		file = filepath.Join(box.InputDir(), name)
		args = substituteArg(args, file)
	}
	return args, file, os.WriteFile(file, []byte(text), 0o600)
}
