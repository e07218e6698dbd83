package render

// TestName returns the escaped name of a test and of its package, as in "TestID/zero of example.com/shop".
// The test is empty if it is not known. The result is empty for a program that is no test binary.
func TestName(test, importPath string) string {
	switch {
	case importPath == "":
		return ""
	case test == "":
		return "the tests of " + Escape(importPath)
	}
	return Escape(test) + " of " + Escape(importPath)
}
