// The mutants of a condition are joined to it with && and ||.
package p

func wait(a, b int) {
	for a < b {
	}
}
