//go:build unix

package console

import (
	"context"
	"errors"
	"os"

	"golang.org/x/sys/unix"
)

const keyboardPath = "/dev/tty"

// readable waits until there is a key to read, or ctx is done.
func readable(ctx context.Context, keyboard *os.File) bool {
	wake, waker, err := os.Pipe()
	if err != nil {
		return true // and the read will block
	}
	defer wake.Close()
	defer waker.Close()
	defer context.AfterFunc(ctx, func() { _ = waker.Close() })()
	keys, done := int(keyboard.Fd()), int(wake.Fd())
	for err = unix.EINTR; errors.Is(err, unix.EINTR); {
		var set unix.FdSet
		set.Set(keys)
		set.Set(done)
		_, err = unix.Select(max(keys, done)+1, &set, nil, nil, nil)
	}
	return ctx.Err() == nil
}

// background reports whether a read of the terminal would stop this process.
func background() bool {
	foreground, err := unix.IoctlGetInt(unix.Stdout, unix.TIOCGPGRP)
	return err == nil && foreground != unix.Getpgrp()
}
