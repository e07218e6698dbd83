package main

import "time"

func main() {
	println("open")
	time.Sleep(time.Hour)
}
