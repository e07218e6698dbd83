// Each form of probe has a twin that records, for the sites where a value is made or enters the scope.
package p

import (
	"example.com/inscope"
	"example.com/lib"
)

type (
	name  string
	chunk []byte
)

type decoded struct {
	Text  string `json:"text"`
	Name  name   `json:"name"`
	Bytes []byte `json:"bytes"`
	Chunk chunk  `json:"chunk"`
	Boxed any    `json:"boxed"`
}

func use(...any) {}
func change() int { return 0 }

func wrapped(d *decoded) {
	use(d.Text, d.Name, d.Bytes, d.Chunk, d.Boxed, string(d.Bytes))
	use(lib.Load(), inscope.Load())
}

func peeked(d *decoded) {
	use(d.Text, d.Boxed, d.Text+d.Text, change())
	d.Text += "!"
}

func generic[T string | []byte](next func() T) { use(next()) }

func tuple(d *lib.Decoder) {
	use(d.Token())
	token, _ := d.Token()
	token = append(token, '!')
	use(token)
}

func stamped(a string, n name) {
	s, t := a, n
	s = a + a
	t = n + n
	use(s, s, s, t, t, t)
	lib.Each(func(s string) { use(s, s, s) })
}
