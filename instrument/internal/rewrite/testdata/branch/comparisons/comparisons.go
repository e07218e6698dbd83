// A comparison of integers or strings records its operands. Any other condition records its outcome.
package p

func conditions(n int, x float64, s string, ok bool) {
	if n > 8 && !ok {
	}
	for x < 1 || s == "go" {
	}
}

func stored(n int) bool {
	small := n <= 3
	_ = small
	return n != 0
}

type flag bool

// The result of a probe could not take the type flag.
func named(n int) flag { return n == 1 }
