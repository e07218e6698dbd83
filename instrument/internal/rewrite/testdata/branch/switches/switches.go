// A switch records its tag, and the case that it enters.
package p

func switches(n int, s string) {
	switch n {
	case 1, 2:
	default:
	}
	switch s {
	case "a":
	}
	switch {
	case n < 0:
	}
}
