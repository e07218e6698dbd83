// Package conflicting has a test that cannot run twice at the same time.
package conflicting

func Work(n int) {
	n++ // want survived
	n-- // want survived
}
