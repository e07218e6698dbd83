// The test adds a main that calls try for each of its cases.
package main

import "fmt"

type (
	one  struct{ s string }
	link struct{ to *one }
	pair struct {
		s string
		n int
	}
	big struct {
		s   string
		pad [200]byte
	}
)

type name string

func (n name) String() string { return string(n) }

type world struct {
	s         string
	list      []string
	bytes     []byte
	pairs     []pair
	chunks    [][]byte
	named     fmt.Stringer
	anyByName map[string]any
	box       any
	boxes     []any
	index     map[string]int
	links     map[string]*one
	byName    map[string]string
	byAny     map[any]string
	byPair    map[pair]string
	big       map[string]big
}

var g world

// currentName is a text that is read with no selector, and that converts to another type of interface.
var currentName fmt.Stringer

func newWorld(s string) world {
	return world{
		s: s, list: []string{s}, bytes: []byte(s), pairs: []pair{{"old", 1}, {"new", 1}}, box: s,
		boxes: []any{one{s}, &one{s}, [1]string{s}, link{&one{s}}, &struct {
			s string `a:"b"`
		}{s}, []byte(s), s},
		chunks: [][]byte{[]byte(s), []byte(s + s)}, named: name(s), anyByName: map[string]any{"old": "1", "new": "2"},
		index:  map[string]int{"old": 0, "new": 1},
		links:  map[string]*one{"old": {"1"}, "new": {"2"}},
		byName: map[string]string{"old": "1", "new": "2"},
		byAny:  map[any]string{"old": "1", "new": "2"},
		byPair: map[pair]string{{"old", 1}: "1", {"new", 1}: "2"},
		big:    map[string]big{"oldold": {s: "1"}, "newnew": {s: "2"}},
	}
}

// try runs a case twice. A read that has moved gives another value, and one that is repeated panics.
func try(code string, run func(change func() int)) {
	for _, next := range []world{newWorld("new"), {}} {
		fmt.Print(code, ": ")
		func() {
			defer func() { fmt.Println(" panic:", recover() != nil) }()
			g, errCurrent, currentName = newWorld("old"), failure{"old"}, name("old")
			run(func() int { g, errCurrent, currentName = next, failure{next.s}, next.named; return 0 })
		}()
	}
}

func show(values ...any) { fmt.Print(values...) }

func typed[T any](v T, _ int) { show(v) }

// These are separate initialisers, which no probe may tie together.
var (
	first, second = third, say("second")
	third         = say("third")
	fourth, fifth = fifth, say("fifth")
)

func say(s string) string {
	fmt.Println(s)
	return s
}
