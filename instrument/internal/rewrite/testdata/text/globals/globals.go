// A package variable is read back, because the linker may have replaced its constant.
package p

var version = "devel"

var (
	names   = []string{"a", "b"}
	derived = compute(version)
)

func compute(s string) string { return s }
