// Subject does what its first argument names, and then makes the text "kettle 7".
package main

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

// lldb-server can follow an exec only on the first thread.
func init() { runtime.LockOSThread() }

func main() {
	switch mode, args := os.Args[1], os.Args[2:]; mode {
	case "print":
		fmt.Println("to output")
		fmt.Fprintln(os.Stderr, "to error")
	case "exit":
		os.Exit(number(args[0]))
	case "signal":
		syscall.Kill(os.Getpid(), syscall.Signal(number(args[0])))
		time.Sleep(time.Hour)
	case "nil":
		dereferenceNil()
	case "exec":
		panic(syscall.Exec(os.Args[0], []string{os.Args[0], "print"}, os.Environ()))
	case "line":
		announce()
		fmt.Printf("read %q\n", readLine(os.Stdin))
	case "surroundings":
		dir, _ := os.Getwd()
		fmt.Printf("dir %s\nargs %q\n", dir, args)
		for _, entry := range os.Environ() {
			fmt.Printf("env %q\n", entry)
		}
	case "terminal":
		useTerminal()
	case "interrupt":
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		announce()
		fmt.Println("got", <-interrupts)
	case "serve":
		announce()
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(strings.ToUpper(lines.Text()))
		}
	}
	label := "kettle " + strconv.Itoa(7)
	os.Exit(len(label) - 8)
}

func announce() { fmt.Println("process", os.Getpid(), "waits") }

func number(text string) int {
	n, _ := strconv.Atoi(text)
	return n
}

func dereferenceNil() {
	defer func() { fmt.Println("recovered:", recover()) }()
	var p *int
	*p = 1
}

// readLine reads no further than the end of the line.
func readLine(from *os.File) string {
	var line string
	fmt.Fscanln(from, &line)
	return line
}

// useTerminal reads a line from the controlling terminal, as a prompt for a password does.
func useTerminal() {
	terminal, err := os.OpenFile("/dev/tty", os.O_RDWR, 0)
	if err != nil {
		fmt.Println("terminal:", err)
		return
	}
	var group int32
	// Only the controlling terminal tells which process group is in its foreground.
	_, _, errno := syscall.Syscall(syscall.SYS_IOCTL, os.Stdout.Fd(), syscall.TIOCGPGRP, uintptr(unsafe.Pointer(&group)))
	_, err = os.Stdin.WriteString("\n")
	fmt.Printf("terminal: own %v, foreground %v, writing to input gives %v\n", errno == 0, int(group) == syscall.Getpgrp(), err)
	fmt.Fprintf(terminal, "read %q\n", readLine(terminal))
}
