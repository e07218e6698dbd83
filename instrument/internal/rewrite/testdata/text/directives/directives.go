// The table has physical positions, and lists the lines that a //line directive moves.
package p

func use(string) {}

//line grammar.y:100
func generated(s string) {
	use(s)
}
