// The values of a declaration go through temporaries, so that the variable keeps its scope.
package p

func declare(a, b int) {
	x := a + b
	_ = x
}

func header(a, b int) {
	switch x := a - b; x {
	}
}

func operand(a, b int) {
	for range a * b {
	}
}
