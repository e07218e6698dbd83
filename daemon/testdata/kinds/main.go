// Each kind of string expression, holding the text "fig".
//
// A want comment lists the matches of its line, in any order. A + marks an origin,
// which most lines are not, because the program has the text from its start.
package main

import (
	"cmp"
	"encoding/json"
	"errors"
	"flag"
	"fmt"
	"maps"
	"slices"
	"strings"

	"example.com/subjects/kinds/lib"
)

type label string

const constant = "fig"

var global = fig() // want fig()

// fig keeps the text out of its callers' constants.
func fig() string {
	return string(letters) // want +string(letters); string(letters)
}

var letters = []byte{'f', 'i', 'g'}

func use(...any) {}

func main() {
	s := fig() // want fig()
	constants()
	variables(s)        // want s
	elements(s)         // want s
	operators(s)        // want s
	conversions(s)      // want s
	channels(s)         // want s
	calls(s)            // want s
	generics(s)         // want s
	use(lib.Join("ig")) // want lib.Join("ig")
	statements(s)       // want s
	entries(s)          // want s
}

func constants() {
	use("a fig")      // want +"a fig"
	use(constant)     // want +constant
	use("f" + "ig")   // want +"f" + "ig"
	use(label("fig")) // want +label("fig")
	use(len("fig"))
	var l label = "figs" // want +"figs"
	_ = &l
}

func variables(s string) {
	use(s)      // want s
	use(global) // want global
	p := &s
	use(*p)                    // want *p
	item := &lib.Item{Name: s} // want s
	use(item.Name)             // want item.Name
	lib.Last = s               // want s
	use(lib.Last)              // want lib.Last
	func() {
		use(s) // want s
	}()
}

func elements(s string) {
	list := []string{s}              // want s
	array := [1]string{s}            // want s
	table := map[string]string{s: s} // want s; s
	use(list[0], array[0])           // want list[0]; array[0]
	use(table[s])                    // want s; table[s]
	v, ok := table[s]                // want s; table[s]
	use(ok, &v)
	var box any = s       // want s
	use(box.(string))     // want box; box.(string)
	w, ok := box.(string) // want box; box.(string)
	use(ok, &w)
	delete(table, s) // want s
}

func operators(s string) {
	f, ig := s[:1], s[1:]   // want s; s
	use(f + ig)             // want +f + ig
	use("<" + f + ig + ">") // want +"<" + f + ig + ">"
	use(s[0:3])             // want s; s[0:3]
	use(s == f, s[0])       // want s; s
	f += ig                 // want f += ig
	use(max(s, ig[:0]))     // want s; max(s, ig[:0])
}

func conversions(s string) {
	l := label(s)      // want s; label(s)
	use(string(l))     // want l; string(l)
	runes := []rune(s) // want s
	use(string(runes)) // want string(runes)
	bytes := []byte(s) // want s
	use(string(bytes)) // want string(bytes)
}

func channels(s string) {
	c := make(chan string, 4)
	for range 4 {
		c <- s // want s; s; s; s
	}
	use(<-c)     // want <-c
	v, ok := <-c // want <-c
	use(ok, &v)
	select {
	case v = <-c: // want <-c
	default:
	}
	close(c)
	for w := range c {
		use(w) // want w
	}
}

func pair(s string) (int, string, error) {
	return 0, s, nil // want s; s
}

func calls(s string) {
	use(lib.Echo(s))   // want s; lib.Echo(s)
	_, t, _ := pair(s) // want s; pair(s)
	use(&t)
	use(pair(s))         // want s; pair(s)
	err := errors.New(s) // want s
	use(err.Error())     // want err.Error()
	defer use(s)         // want s
}

func twice[S ~string](s S) S {
	return s + s // want s; s; s + s
}

func fixed[S ~string]() S {
	return S("fig") // want +"fig"; S("fig")
}

func first[T any](list []T) T { return list[0] }

func sum[T cmp.Ordered](a, b T) T {
	return a + b + b // want +a + b + b
}

func tail[T ~string | ~[]byte](v T) T {
	return v[0:] // want v; v[0:]; v; v[0:]
}

func generics(s string) {
	use(sum("f", "ig"), sum(1, 2)) // want +sum("f", "ig")
	use(tail(s), tail(letters))    // want s; +tail(s); letters; +tail(letters)
	use(twice(label(s)))           // want s; label(s); twice(label(s))
	use(fixed[label]())            // want fixed[label]()
	use(first([]string{s}))        // want s; first([]string{s})
}

func statements(s string) {
	switch s { // want s
	case "other":
	}
	switch v := (any(s)).(type) { // want s
	case string:
		use(v) // want v
	}
	if t := s; len(t) > 0 { // want s; t
	}
	for range s { // want s
	}
	for key := range maps.Keys(map[string]int{s: 1}) { // want s
		use(&key)
	}
}

var (
	option   = flag.String("option", "", "")
	bound    string
	settings struct{ Name string }
)

func decode[T any](data string) (v T) {
	_ = json.Unmarshal([]byte(data), &v) // want &v
	return v
}

func fill(b []byte) int { return copy(b, letters) } // want letters

func entries(s string) {
	const escaped = `{"Name":"f\u0069g"}`
	flag.StringVar(&bound, "bound", "", "")
	_ = flag.CommandLine.Parse([]string{"-option", s, "-bound", s}) // want s; s
	_ = json.Unmarshal([]byte(escaped), &settings)                  // want &settings
	use(*option, bound, settings.Name)                              // want *option; bound; settings.Name
	use(decode[lib.Item](escaped).Name)                             // want decode[lib.Item](escaped).Name
	for line := range strings.Lines(s) {                            // want s
		use(line) // want line
	}
	buffer := make([]byte, 3)
	use(string(buffer), fill(buffer)) // want string(buffer)
	use(strings.ToLower("FIG"))       // want +strings.ToLower("FIG")
	use(fmt.Sprint("f", "ig"))        // want +fmt.Sprint("f", "ig")
	var decoded struct{ Name string }
	_ = json.Unmarshal([]byte(escaped), &decoded)              // want &decoded
	use(decoded.Name)                                          // want decoded.Name
	_ = slices.ContainsFunc([]string{s}, func(e string) bool { // want s
		return e == "" // want e
	})
}
