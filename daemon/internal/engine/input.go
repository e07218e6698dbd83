package engine

import (
	"io"
	"io/fs"
	"os"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/replay"
)

// maxReplayedInput limits the copy of a pipe on standard input.
const maxReplayedInput = 64 << 20

// An input gives each run of the program the same standard input, if that is a file or a pipe.
type input struct {
	file   *os.File
	isFile bool  // file is a regular file
	offset int64 // where a regular file stood at first
	isPipe bool
	replay *replay.Input // nil unless a copy of the pipe is kept
	opened bool          // a program has been given the input
}

// newInput returns the input for a program that may read file, which is the standard input of this process.
func newInput(file *os.File, program Program) *input {
	in := &input{file: file}
	if program.Streams.NoInput || program.PID != 0 {
		return in // On Windows, even Stat could wait for another goroutine's read of a pipe.
	}
	info, err := file.Stat()
	switch {
	case err != nil:
	case info.Mode().IsRegular():
		in.isFile = true
		in.offset, _ = file.Seek(0, io.SeekCurrent)
	case info.Mode()&fs.ModeNamedPipe != 0:
		in.isPipe = true
		if program.Streams.ReplayInput {
			in.replay = replay.New(file, maxReplayedInput)
		}
	}
	return in
}

// checkRepeatable returns an error if a new program would miss input that an earlier program has been given.
func (in *input) checkRepeatable() error {
	const refusal = "cannot restart the program: its standard input is a pipe"
	switch {
	case !in.isPipe || !in.opened:
		return nil
	case in.replay == nil:
		return api.Errorf(api.CodeState, "%s, which cannot be read again; run the whole command again", refusal)
	case !in.replay.IsWhole():
		return api.Errorf(api.CodeState, "%s that has given more than the %d MiB that are kept; run the whole command again",
			refusal, maxReplayedInput>>20)
	}
	return nil
}

// open returns the standard input for a new program. The caller must call release once the program is launched.
func (in *input) open() (_ *os.File, release func(), _ error) {
	in.opened = true
	if in.replay != nil {
		pipe, err := in.replay.Open()
		return pipe, func() { pipe.Close() }, err
	}
	if in.isFile {
		_, _ = in.file.Seek(in.offset, io.SeekStart) // A file that cannot seek is read on from where it is.
	}
	return in.file, func() {}, nil
}

// close stops passing a pipe on.
func (in *input) close() {
	if in.replay != nil {
		in.replay.Close()
	}
}
