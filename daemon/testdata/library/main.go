// The program makes one call into a library that has hooks, chosen by its argument, right after the text "step here".
package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"syscall"
	"text/template"
)

var (
	page    = template.Must(template.New("page").Parse("plum"))
	errPlum = errors.New("plum")
	done    = make(chan bool)
	mark    string
)

func main() {
	os.Stdout, _ = os.OpenFile(os.DevNull, os.O_WRONLY, 0)
	defer func() { recover() }()
	mark = "step here"
	switch os.Args[1] {
	case "println":
		fmt.Println(errPlum)
	case "write":
		os.Stdout.Write([]byte("plum"))
	case "template":
		page.Execute(io.Discard, nil)
	case "chdir":
		os.Chdir(".")
	case "go":
		go func() { close(done) }()
		<-done
	case "outlive":
		go func() { close(done) }()
		select {} // The reader of drainedPipe keeps this from being a deadlock.
	case "block":
		syscall.Write(drainedPipe, make([]byte, 1<<20))
	case "panic":
		panic(errPlum)
	}
	finish()
}

func finish() {}

// drainedPipe is a blocking pipe. A large write to it ends only if another thread runs meanwhile.
var drainedPipe = func() int {
	var ends [2]int
	syscall.Pipe(ends[:])
	go io.Copy(io.Discard, os.NewFile(uintptr(ends[0]), "pipe"))
	return ends[1]
}()
