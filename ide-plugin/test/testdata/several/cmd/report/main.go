// Report says how it was started, and waits for a line.
package main

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	"example.com/several/lib"
)

var edition, stamp = "plain", "none"

func main() {
	cwd, _ := os.Getwd()
	fmt.Printf("args=%q\nenv=%s,%s\n", os.Args[1:], os.Getenv("COLOUR"), os.Getenv("SHAPE"))
	fmt.Printf("cwd=%s edition=%s stamp=%s\n", filepath.Base(cwd), edition, stamp)
	fmt.Println(lib.Title(strings.Repeat("ho", 2)))
	fmt.Scanln()
}
