// Edges has texts such as "fig 10" cross the edge of the scope, each in its own way.
//
// A want comment lists the matches of its line in their order: the path of the
// field, the library function or the expression. A + marks an origin.
package main

import (
	"fmt"
	"io"
	"os"
	"strings"
)

func main() {
	if len(os.Args) > 1 {
		race()
		return
	}
	formats()
	failures()
	passedOn()
	inputs()
	decoded()
	encoded()
	objects()
	limits()
	handlers()
}

// escaped returns JSON in which each "# N" is the text with that number, in a form that no probe recognises.
func escaped(json string) io.Reader {
	return strings.NewReader(strings.ReplaceAll(json, "#", `\u0066ig`))
}

// fig makes the text with a number.
func fig(n int) string {
	return fmt.Sprint("fig ", n) // want +fmt.Sprint("fig ", n)
}

func use(...any) {}
