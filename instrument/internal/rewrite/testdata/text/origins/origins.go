// The table says where each value is made, or which packages it may come from.
package p

import (
	"example.com/inscope"
	"example.com/lib"
)

type config struct {
	Tagged string `json:"tagged"`
	Plain  string
}

func use(string) {}

func calls(f func() string) {
	use(lib.Load())
	use(inscope.Load())
	use(f())
}

func fields(c *config, d *lib.Decoder) {
	use(c.Tagged)
	use(c.Plain)
	use(d.Name)
}

func callback() {
	lib.Each(func(s string) { use(s) })
}

func decoded() {
	var s string
	lib.Decode(&s)
	use(s)
}
