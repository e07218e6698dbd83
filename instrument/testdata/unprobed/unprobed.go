package unprobed

var name = "x" // want it is static data in a package that runs no initialiser

func next() int { return 0 }

func many() (s string, a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p int) { return }

func use(...any) {}

func sites(m map[int]string, list []string, x any) (ok bool) {
	_, ok = m[0]                  // want the value is discarded
	list[next()], ok = m[0]       // want the value is stored where it cannot be read back
	use(list[next()], next())     // want a probe would move the read ahead of a call that may change it
	use(many())                   // want the call has too many results
	switch s, ok := x.(string); { // want the header of the statement has no room for a probe
	case ok:
		use(s, name)
	}
	return ok
}
