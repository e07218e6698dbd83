package main

import (
	"bufio"
	"fmt"
	"os"
)

func greet(name string) string {
	text := "hello, " + name
	return shout(text)
}

func shout(s string) string {
	return s + "!"
}

func main() {
	in := bufio.NewScanner(os.Stdin)
	for fmt.Print("name? "); in.Scan(); fmt.Print("name? ") {
		name := in.Text()
		if name == "nobody" {
			panic("there is " + name)
		}
		fmt.Println(greet(name))
	}
}
