// This program runs the subject that its argument names, on stdin.
package main

import (
	"io"
	"os"

	"github.com/rtsearch/rtsearch/diagnose/explain/testdata/subjects"
)

func main() {
	input, _ := io.ReadAll(os.Stdin)
	subjects.All[os.Args[1]](string(input))
}
