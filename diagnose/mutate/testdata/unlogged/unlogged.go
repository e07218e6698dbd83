// Package unlogged has a test whose inputs do not appear in the log of the test binary.
package unlogged

func Large(n int) bool { return n > 10 }
