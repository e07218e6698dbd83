//go:build unix && !linux

package console

import "golang.org/x/sys/unix"

// The ioctl requests that read and write a terminal's termios.
const getTermios, setTermios = unix.TIOCGETA, unix.TIOCSETA
