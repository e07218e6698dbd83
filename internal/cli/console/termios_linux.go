package console

import "golang.org/x/sys/unix"

// The ioctl requests that read and write a terminal's termios.
const getTermios, setTermios = unix.TCGETS, unix.TCSETS
