package main

import (
	"fmt"
	"os"
	"time"
)

func label(name string, n int) string {
	/* 😀 é */ text := name +
		fmt.Sprint(" no. ", n)
	return text
}

func main() {
	name := os.Getenv("NAME")
	for n := 1; n <= 3; n++ {
		text := label(name, n)
		fmt.Println(text)
	}
	switch os.Args[1] {
	case "panic":
		panic("{no} " + name)
	case "wait":
		for ticks := 0; ; ticks++ {
			time.Sleep(time.Millisecond)
		}
	}
	os.Exit(3)
}
