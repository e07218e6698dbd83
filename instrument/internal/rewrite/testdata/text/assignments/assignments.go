// Some values are read back from the variable that they were assigned to.
package p

type pair struct{ a, b string }

func grow(s, t string) {
	s += t
}

func commaOK(m map[int]string) {
	v, ok := m[1]
	_, ok = m[2]
	if w, found := m[3]; found {
		v = w
	}
	_, _ = v, ok
}

func swap(p *pair) {
	p.a, p.b = p.b, p.a[1:]
}

func next() int { return 0 }

func lost(list []string, s string) {
	list[next()] += s
}
