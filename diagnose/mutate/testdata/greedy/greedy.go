// Package greedy has a mutant that allocates a gigabyte.
package greedy

import "bytes"

func Eat() []byte {
	size := 1 << 30
	size = 1 // want killed by TestEat: it takes too much memory
	return bytes.Repeat([]byte{1}, size)
}
