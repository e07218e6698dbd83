// A "// want" comment lists what the probes of its line add to the record, in order:
//
//	value:TEXT    a text that is made there, or enters the scope
//	const:TEXT    a constant
//	error:N       the Nth error of the run
//	text:N        the text of that error
package main

import (
	"errors"
	"strconv"
	"strings"
)

type name string

type decoded struct {
	Name  name `json:"name"`
	Boxed any  `json:"boxed"`
}

var banner = "fig" // want value:fig

func use(...any) {}

func generic[T string | []byte](next func() T) { use(next()) } // want value:fig

func values(s string) {
	use(s, s[1:], s == "compared")
	use([]byte("plum"), name("pear")) // want const:plum const:pear
	use(strings.ToUpper(s))           // want value:FIG
	use(strconv.AppendInt(nil, 7, 8)) // want value:7
	use(strings.Cut(s, "i"))          // want value:f value:g
	s += s                            // want value:figfig

	d := decoded{name(banner), banner}
	use(d.Name, d.Boxed) // want value:fig value:fig
	d.Boxed = 7
	use(d.Boxed)
	use(banner+banner, change()) // want value:figfig
	generic(func() string { return banner })
}

func change() int { return 0 }

type quota struct{ used, limit int }

func (quota) Error() string { return "" }

var errClosed = errors.New("") // want error:1

func take(n int) (int, error) {
	switch n {
	case 0:
		return 0, errClosed // want error:1
	case 1:
		return 0, quota{n, n} // want error:2
	case 2:
		return take(1) // want error:2
	}
	return n, nil
}

func failures() {
	use(take(0)) // want error:1
	use(take(3))
	_, err := take(2)     // want error:2
	use(err.Error())      // want text:2
	use(errors.Join(err)) // want error:3
	use(errors.Unwrap(err))
}

func main() {
	values(banner)
	failures()
}
