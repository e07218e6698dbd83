package main

import "example.com/several/lib"

func main() {
	println(lib.Title("other"))
}
