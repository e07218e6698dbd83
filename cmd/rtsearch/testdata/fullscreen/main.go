// Fullscreen draws on the controlling terminal, as TUI libraries do, and never repaints.
// The key m makes a text in the middle of an escape sequence, ? makes one just after a query, and ! makes it crash.
package main

import (
	"fmt"
	"os"
	"syscall"
	"unsafe"
)

func main() {
	tty, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		panic(err)
	}
	var modes syscall.Termios
	syscall.Syscall(syscall.SYS_IOCTL, tty.Fd(), syscall.TCGETS, uintptr(unsafe.Pointer(&modes)))
	modes.Lflag &^= syscall.ICANON | syscall.ECHO | syscall.ISIG
	modes.Oflag &^= syscall.OPOST
	syscall.Syscall(syscall.SYS_IOCTL, tty.Fd(), syscall.TCSETS, uintptr(unsafe.Pointer(&modes)))

	fmt.Println("standard output")
	fmt.Fprint(tty, "\x1b[?10")
	fmt.Fprint(tty, "49h\x1b[?25l\x1b[?1;1002;1004;1006;2004h\x1b=\x1b[?7l\x1b[2;20r")
	fmt.Fprint(tty, "\x1b[1;1Htitle\x1b[3;5H\x1b[31mdrawn")
	for key := make([]byte, 1); ; {
		if _, err := tty.Read(key); err != nil {
			return
		}
		switch key[0] {
		case '!':
			panic("broken")
		case 'm':
			fmt.Fprint(tty, "\x1b[5;")
			text := fmt.Sprint("plum-", 1)
			fmt.Fprint(tty, "3Hlength ", len(text))
		case '?':
			fmt.Fprint(tty, "\x1b[6n")
			_ = fmt.Sprint("plum-", 2)
		default:
			fmt.Fprintf(tty, " key %c", key[0])
		}
	}
}
