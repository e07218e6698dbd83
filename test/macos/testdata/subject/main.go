// Subject does what its first argument names, and then makes the text "kettle 7".
package main

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
	"strconv"
	"strings"
	"syscall"
	"time"
	"unsafe"
)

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
	case "line":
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
		fmt.Println("waiting")
		fmt.Println("got", <-interrupts)
	case "serve":
		fmt.Println("waiting")
		for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
			fmt.Println(strings.ToUpper(lines.Text()))
		}
	}
	label := "kettle " + strconv.Itoa(7)
	os.Exit(len(label) - 8)
}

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
	syscall.Syscall(syscall.SYS_IOCTL, terminal.Fd(), syscall.TIOCGPGRP, uintptr(unsafe.Pointer(&group)))
	_, err = os.Stdin.WriteString("")
	fmt.Fprintf(terminal, "terminal: foreground %v, writing to input gives %v\n", int(group) == syscall.Getpgrp(), err)
	fmt.Fprintf(terminal, "read %q\n", readLine(terminal))
}
