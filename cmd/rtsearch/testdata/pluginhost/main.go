// The program loads greet.so, and after a line of input calls it for ever.
package main

import (
	"bufio"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"plugin"
)

func main() {
	p, err := plugin.Open(filepath.Join(filepath.Dir(os.Args[0]), "greet.so"))
	if err != nil {
		log.Fatal(err)
	}
	symbol, err := p.Lookup("Greet")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println("ready")
	bufio.NewReader(os.Stdin).ReadString('\n')
	for {
		symbol.(func(int))(5)
	}
}
