package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"os"
	"strings"
)

// showBerth shows a word of a file that has digits, and an error that is a number.
func showBerth() {
	fmt.Println(strings.Fields(string(must(os.ReadFile("data/berths.txt"))))[1])
	_, err := base64.StdEncoding.DecodeString("@")
	fmt.Println(err)
}

// showTides shows two files whose paths count from other folders than the one in which they are read.
func showTides() {
	home, high := must(os.Open(".")), must(os.Open("data/high.txt"))
	check(os.Chdir("pages"))
	fmt.Print(string(must(io.ReadAll(high))))
	check(home.Chdir())
	fmt.Print(string(must(os.ReadFile("data/low.txt"))))
}
