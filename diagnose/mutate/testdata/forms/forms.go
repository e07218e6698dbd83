// Package forms has statements of many forms. Each function logs and returns enough to show what a mutant does.
package forms

// All runs every other function, and is tried with no mutant on.
func All(n int) any {
	return []any{Order(n), Headers(n), Values(n), Jumps(n), Closures(n), Types(n), Lines(n)}
}

func Order(n int) any {
	s, list := n, []int{n, 2, 3}
	see(s+1, bump(&s, 2), s < 4)
	list[s%3], s = s-n, bump(&s, 1)
	a, b := s*2, bump(&s, n)
	var c, _ = -s, bump(&s, 3)
	defer see(s+a, bump(&s, 1))
	return []any{s + b, bump(&s, c), list}
}

func Headers(n int) any {
	if x := bump(&n, 1) + 1; x > 3 && n != 4 {
		see(x)
	} else if n = x * 2; !(n < 3) {
		see(n)
	} else if see(n - 1); (pair{n, 1}) == (pair{}) {
		return nil
	}
	for i := n - 2; i < 5 && fuel(); i++ {
		see(i)
	}
	for i, v := range []int{n + 1, n * 3} {
		see(i, v)
	}
	switch n % 3 {
	case 1:
		see("one of three")
	case n - 1: // left out
	}
	switch x := n + 1; {
	case x > 4, x == 2:
		n++
		fallthrough
	default:
		see(x)
	}
	switch v := any(n - 1).(type) {
	case int:
		see(v)
	}
	switch x := 1; n + x { // left out
	}
	return n
}

func Values(n int) any {
	m := map[string]int{"a": n, "ax": 7}
	v, ok := m["a"]
	v, w := v+1, 2.5*float64(n)
	_, found := any(n+1).(int)
	var shifted uint8 = 1 << (n + 6)
	var (
		grouped = n + 1 // left out
	)
	c := make(chan int, 2)
	c <- n + 1
	c <- 0
	select {
	case never <- n + 2: // left out
	case got := <-c:
		see(got + 1)
	}
	n, rest := split(n + 1)
	return []any{v, ok, w, found, shifted, grouped, n, rest}
}

func Jumps(n int) any {
again:
	x := n + step()
	if n = x; n < 3 && fuel() {
		goto again
	}
outer:
	for i := range 3 {
		for fuel() {
			if i == 1 {
				continue outer
			}
			see(i)
			break
		}
	}
	if n > 3 {
		return n - 1
	} else {
		return n + 1
	}
}

func Closures(n int) (result any) {
	defer func() {
		if r := recover(); r != nil {
			result = n + 100
		}
	}()
	double := apply(n+1, func(x int) int {
		y := x * 2
		return y - n
	})
	for v := range count(n + 1) {
		see(v + double)
	}
	return 12 / (n - 1)
}

func Types(n int) any {
	type local struct{ n int }
	var big yes = n > 2
	if big && n < 5 {
		see(big)
	}
	l := local{n + 1}
	pair := pair{n - 1, 0}
	other := swap(pair, n+1) // left out
	string := "two words"
	return []any{l, other, string, largest(n+1, 3)}
}

func Lines(n int) any {
	start := line()
	x :=
		[]int{n + 1,
			below(start)}
	return []any{n + 1, `raw
	/`, x, below(start)}
}
