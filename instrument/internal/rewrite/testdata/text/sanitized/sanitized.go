// Under -race, the compiler evaluates a map lookup where it stands, so a probe can wrap it.
// option: sanitized
package p

func change() int { return 0 }

func lookup(m map[int]string) (string, int) {
	return m[1], change()
}
