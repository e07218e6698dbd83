//go:build unix

package console

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

// keyboardPath names the controlling terminal, whatever standard input is.
const keyboardPath = "/dev/tty"

// A keyboard is the input of a terminal.
type keyboard struct{ file *os.File }

func (k *keyboard) Read(p []byte) (int, error) { return k.file.Read(p) }

// await waits until there is a key to read, and reports false if ctx is done first.
func (k *keyboard) await(ctx context.Context) bool {
	wakeReader, wakeWriter, err := os.Pipe()
	if err != nil {
		return true // the caller's read then blocks, and ctx cannot end it
	}
	defer wakeReader.Close()
	defer wakeWriter.Close()
	defer context.AfterFunc(ctx, func() { _ = wakeWriter.Close() })()
	keys, done := int(k.file.Fd()), int(wakeReader.Fd())
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		var set unix.FdSet
		set.Set(keys)
		set.Set(done)
		_, err = unix.Select(max(keys, done)+1, &set, nil, nil, nil)
	}
	return ctx.Err() == nil
}

// inBackground reports whether this process is a background job, which a read of the terminal would stop.
func inBackground() bool {
	foreground, err := unix.IoctlGetInt(unix.Stdout, unix.TIOCGPGRP)
	return err == nil && foreground != unix.Getpgrp()
}
