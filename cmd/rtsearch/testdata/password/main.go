package main

import (
	"bufio"
	"fmt"
	"os"
	"os/signal"
)

func main() {
	interrupts := make(chan os.Signal, 1)
	signal.Notify(interrupts, os.Interrupt)
	terminal, _ := os.Open("/dev/tty")
	fmt.Print("password? ")
	line, _ := bufio.NewReader(terminal).ReadString('\n')
	fmt.Println(len(line), "waiting")
	<-interrupts
	fmt.Println("goodbye")
}
