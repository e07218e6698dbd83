// A text that is only compared, looked up or searched for goes no further, and is not recorded.
package p

import (
	"bytes"
	"strings"
)

func use(...any) {}

func operators(s string, b []byte) {
	use(s == "a", ("b") < s)
	use(s == "a", "shown")
	use("")
	use(string(b) == s)
	label := "c"
	switch "d" {
	case s, label:
	}
}

func maps(m map[string]int, b []byte) {
	use(m["read"], m[string(b)])
	delete(m, "deleted")
	m["stored"] = 1
	(m["counted"])++
}

func searches(s string, b []byte) {
	use(strings.HasPrefix(s, "prefix"), strings.Index("haystack", s))
	use(bytes.HasPrefix(b, []byte("prefix")), bytes.HasPrefix(b, []byte(s+s)))
	use(strings.ReplaceAll("whole", "old", "new"))
	use(strings.ToUpper("shown"))
}
