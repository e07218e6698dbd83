// The compiler evaluates some operands early. A read whose timing is unsure gets no probe.
package p

type pair struct {
	s string
	n int
}

type one struct{ s string }

var (
	list   []string
	box    any
	byPair map[pair]string
)

func change() int { return 0 }
func use(...any)  {}

func assertions() {
	use(box.(pair).s, change())
	use(box.(*pair).s, change())
	use(box.([1]string)[0], change())
}

func copies() {
	use(byPair[pair{list[0], 1}], change())
	use(pair{list[0], 1}, change())
	use(one{list[0]}, change())
	use(pair{list[0], 1} == pair{}, change())
}
