// The type of an expression chooses its probe.
package p

import "example.com/inscope"

type stringer interface{ String() string }

type raw []byte

func use(...any) {}

func concrete(s string, n inscope.Name, b []byte, r raw, i int) {
	use(s, n, b, r, i)
}

// An error is no site, because no string type in scope implements it.
func interfaces(a any, s stringer, err error) {
	use(a, s, err)
}

func generic[S ~string, T string | []byte](s S, t T) {
	use(s, t)
}
