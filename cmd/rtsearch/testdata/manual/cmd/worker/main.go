package main

import "os"

func main() {
	job, _ := os.ReadFile("queue")
	println(string(job))
}
