// Package cached has a mutant that only a test which does not reach it can notice.
package cached

var Value int

func Fill() { Value = 1 }
