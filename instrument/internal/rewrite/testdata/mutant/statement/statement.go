// A statement and its mutants become the branches of an if statement.
package p

func add(n *int) {
	*n += 2
}
