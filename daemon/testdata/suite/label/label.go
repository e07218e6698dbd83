// Package label is what the tests of both a and b call.
package label

// Width returns the width of a name's label.
func Width(name string) int {
	return len("tag-" + name)
}
