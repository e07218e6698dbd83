package main

func main() {
	println() // want not covered
}
