// Greeter greets each name that is typed, until "quit".
package main

import (
	"bufio"
	"fmt"
	"os"
)

func greet(name string, visit int) string {
	mark, greeting := "¡ñ 世界 🙂", "hello, "+name
	fmt.Println(mark, visit)
	return greeting
}

func main() {
	info, _ := os.Stdin.Stat()
	fmt.Println("terminal:", info.Mode()&os.ModeCharDevice != 0)
	lines := bufio.NewScanner(os.Stdin)
	for visit := 1; lines.Scan() && lines.Text() != "quit"; visit++ {
		reply := greet(lines.Text(), visit)
		fmt.Println(reply)
	}
}
