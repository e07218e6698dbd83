// The program has each form of an error's probe. A test depends on the numbers of its lines.
package main

import "os"

type quota struct{ n int }

func (q *quota) Error() string { return "full" }

func take(n int) (int, error) {
	return n, &quota{n}
}

func forward(n int) (int, error) {
	return take(
		n,
	)
}

func count(n int, _ error) int { return n }

func main() {
	size := len(os.Args[1])
	n, err := forward(
		size,
	)
	if _, err := take(n); err != nil {
		n = count(take(n))
	}
	n += len(err.Error())
	os.Exit(n)
}
