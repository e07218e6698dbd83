// A site that names a constant says where the constant is declared.
package p

import (
	"example.com/inscope"
	"example.com/lib"
)

var banner = soldOut

func init() {}

func use(...any) {}

func names() {
	const local = "local"
	use(local, soldOut, Closed, moved)
	use(inscope.Greeting, lib.Version)
	use(inscope.Name(soldOut), []byte(soldOut))
	use("Sorry: " + soldOut + local)
	use(string(rune(letter)))
}
