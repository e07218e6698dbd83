// Package reuse is edited between runs, to see which results are reused.
package reuse

const age = 18

func Adult(n int) bool { return n >= age }

func Small(n int) bool { return n < 10 }

func Quota(n int) string {
	if n > 10 {
		return over()
	}
	return "fine"
}

func over() string { return "over" }
