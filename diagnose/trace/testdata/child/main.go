package main

import "os"

func main() {
	println(os.Args[1], "a plum of its own")
}
