// Command depot shows texts in many ways. The tests of package answer ask its record for them.
package main

import (
	"fmt"
	"os"
	"os/exec"
)

func main() {
	if os.Getenv("DEPOT_CHILD") != "" {
		fmt.Printf("forklift %d reports for duty\n", 2)
		return
	}
	must(os.ReadFile("texts.go")) // as a handler of panics does, to quote the source
	showTexts()
	showErrors()
	showPages()
	showTides()
	showData()
	showRows()
	serve()
	drawScreen()

	child := exec.Command(must(os.Executable()))
	child.Env, child.Stdout = append(os.Environ(), "DEPOT_CHILD=1"), os.Stdout
	check(child.Run())

	// The record has to outlast the worst end.
	fmt.Println("last words of", "the depot")
	check(must(os.FindProcess(os.Getpid())).Kill())
	select {}
}

func must[T any](v T, err error) T {
	check(err)
	return v
}

func check(err error) {
	if err != nil {
		panic(err)
	}
}
