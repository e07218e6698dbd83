//go:build unix

// The program starts other processes in the way that its first argument names.
// In a command, the word "self" stands for this program.
package main

import (
	"bufio"
	"fmt"
	"io"
	"log"
	"os"
	"os/exec"
	"strings"
	"syscall"
)

var role = "the role is " + os.Args[1]

func main() {
	args := os.Args[2:]
	switch os.Args[1] {
	case "say":
		fmt.Println(strings.ToUpper(args[0]))
	case "fail":
		_, err := os.Open(args[0])
		fmt.Println(err)
	case "exit":
		code := 7
		os.Exit(code)
	case "run":
		run(command(args...))
	case "run-without-environment":
		cmd := command(args...)
		cmd.Env = []string{}
		run(cmd)
	case "run-often":
		for range 20 {
			check(command(args...).Run())
		}
	case "leave":
		worker := command("self", "work")
		worker.Stdout = nil
		output, err := worker.StdoutPipe()
		check(err)
		worker.ExtraFiles = []*os.File{os.Stdout}
		check(worker.Start())
		_, err = output.Read(make([]byte, 1))
		check(err)
	case "serve":
		serve()
	case "work":
		work()
	}
}

func command(args ...string) *exec.Cmd {
	self, err := os.Executable()
	check(err)
	cmd := exec.Command(strings.Replace(args[0], "self", self, 1), args[1:]...)
	cmd.Env = append(os.Environ(), "SELF="+self)
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	return cmd
}

// run ends the program with the exit code of a command.
func run(cmd *exec.Cmd) {
	check(cmd.Start())
	_ = cmd.Wait()
	os.Exit(cmd.ProcessState.ExitCode())
}

// serve starts two workers in process groups of their own, and passes each line of its input to both.
func serve() {
	var inputs []io.Writer
	for range 2 {
		worker := command("self", "work")
		worker.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
		worker.Stdin, worker.Stdout = nil, nil
		worker.ExtraFiles = []*os.File{os.Stdout}
		input, err := worker.StdinPipe()
		check(err)
		output, err := worker.StdoutPipe()
		check(err)
		check(worker.Start())
		_, err = output.Read(make([]byte, 1))
		check(err)
		defer worker.Wait()
		defer input.Close()
		inputs = append(inputs, input)
	}
	fmt.Println("ready")
	_, err := io.Copy(io.MultiWriter(inputs...), os.Stdin)
	check(err)
}

// work tells its parent that it has started. It then answers each line in capitals, on descriptor 3.
func work() {
	answers := os.NewFile(3, "answers")
	fmt.Println()
	for in := bufio.NewScanner(os.Stdin); in.Scan(); {
		request := in.Text()
		answer := strings.ToUpper(request)
		fmt.Fprintln(answers, answer)
	}
	fmt.Fprintln(answers, "done")
}

func check(err error) {
	if err != nil {
		log.Fatal(role, ": ", err)
	}
}
