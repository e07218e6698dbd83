// A mutant is left out if no switch fits around it, or if it does not compile.
package p

func noSwitch(a, b int) {
	switch a {
	case a + b:
	}
}

func dividesByZero(a int) {
	x := a * 0
	_ = x
}
