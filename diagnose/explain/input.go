package explain

import (
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
)

// maxInput bounds an input, so that a wrong file is an error, and not a wait.
const maxInput = 16 << 20

// A Channel is the way of an input into the program.
type Channel string

// The channels.
const (
	Stdin    Channel = "stdin"
	File     Channel = "file" // its path is an argument
	Argument Channel = "arg"
	Fuzz     Channel = "fuzz" // it is a value of an entry in the corpus of a fuzz test
)

// Placeholder stands for a [File] or an [Argument] among the arguments. If none has it, that comes last.
const Placeholder = "{}"

// An Input is one that fails.
type Input struct {
	Channel Channel
	Text    string
	Path    string // where it has come from, if from a file

	entry *entry
}

// ReadInput returns the input in a file, or for an [Argument], the text itself.
func ReadInput(channel Channel, name string) (*Input, error) {
	if channel == Argument {
		return &Input{Channel: channel, Text: name}, nil
	}
	f, err := os.Open(name)
	if err != nil {
		return nil, fmt.Errorf("cannot read the input: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(io.LimitReader(f, maxInput+1))
	if err != nil {
		return nil, fmt.Errorf("cannot read the input: %w", err)
	} else if len(data) > maxInput {
		return nil, fmt.Errorf("%s has more than %d MB, which is the limit", name, maxInput>>20)
	}
	in := &Input{Channel: channel, Text: string(data), Path: name}
	if channel == Fuzz {
		if in.entry, in.Text, err = parseEntry(name, in.Text); err != nil {
			return nil, fmt.Errorf("%s: %w", name, err)
		}
	}
	return in, nil
}

// place returns the arguments with a word in the place of the input.
func place(args []string, word string) []string {
	if !slices.ContainsFunc(args, func(arg string) bool { return strings.Contains(arg, Placeholder) }) {
		return append(slices.Clone(args), word)
	}
	var placed []string
	for _, arg := range args {
		placed = append(placed, strings.ReplaceAll(arg, Placeholder, word))
	}
	return placed
}

// errUndeliverable reports an input that cannot take its channel.
var errUndeliverable = errors.New("an argument cannot hold a zero byte, or more than 100 KB")

// deliver puts a text where a program will find it that runs in a box, in the copy of dir. It returns the arguments, and the file.
func (in *Input) deliver(text string, box *sandbox.Box, dir string, args []string) (_ []string, file string, _ error) {
	file = filepath.Join(box.InputDir(), "input")
	switch in.Channel {
	case Argument:
		if strings.Contains(text, "\x00") || len(text) > 100<<10 {
			return nil, "", errUndeliverable
		}
		return place(args, text), "", nil
	case Stdin:
		file = filepath.Join(box.SharedDir(), "input") // which saves emptying a folder for each run
	case File:
		if in.Path != "" { // the program may go by its name
			file = filepath.Join(box.InputDir(), filepath.Base(in.Path))
		}
		args = place(args, file)
	case Fuzz:
		return append([]string{in.entry.selector()}, args...), "", in.entry.write(box, dir, text)
	}
	return args, file, os.WriteFile(file, []byte(text), 0o600)
}
