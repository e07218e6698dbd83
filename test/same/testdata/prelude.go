// This file is the start of each generated program. It declares what the forms in generator_test.go use.
package main

import (
	"fmt"
	"runtime"
	"strings"
)

type name string

func (n name) String() string { return note("String", string(n)) }
func (n *name) set(s string)  { *n = name(note("set", s)) }

type record struct {
	s    string
	n    name
	b    []byte
	box  any
	next *record
}

var (
	global string
	g      *record
	list   []string
	byName map[string]string
	queue  chan string
	turn   int
)

var words = []string{"", "k", "7 up", "ok7", "k7", "plain text", "été", "a longer text with no match in it at all", strings.Repeat("long ", 300)}

func word() string { turn++; return words[turn*turn%31%len(words)] }

// note logs a call, and changes all that the expressions around it can read.
func note(what, s string) string {
	fmt.Printf(" %s(%.12q/%d)", what, s, len(s))
	global, list[turn%len(list)], byName["k"] = word(), word(), word()
	g.s, g.n, g.b, g.box = word(), name(word()), []byte(word()), word()
	g, g.next = g.next, &record{s: word(), box: []byte(word())}
	g.next = &record{s: word(), box: word()}
	return s
}

func echo(s string) string              { return note("echo", s) }
func count(s string) int                { return len(note("count", s)) % 3 }
func test(s string) bool                { return len(note("test", s))%2 == 0 }
func bytesOf(s string) []byte           { return []byte(note("bytesOf", s)) }
func boxOf(s string) any                { return name(note("boxOf", s)) }
func recordOf(s string) *record         { return &record{s: note("recordOf", s), next: g} }
func two(s string) (string, string)     { return note("two", s), word() }
func mixed(s string) (any, []byte, int) { return note("mixed", s), []byte(word()), turn }
func join(a, b string) string           { return a + "+" + b }
func load(into *string) int             { *into = note("load", word()); return 1 }
func first[T any](v T, _ int) T         { return v }
func at(b []byte, i int) bool           { return i < len(b) && b[i] == 'k' }

func size[T ~string | ~[]byte](v T) (n int) {
	for i := 0; i < len(v); i++ {
		n += int(v[i])
	}
	return n % 3
}

func each(s string) func(func(string) bool) {
	return func(yield func(string) bool) { _ = yield(s) && yield(note("each", word())) }
}

func show(values ...any) {
	for _, v := range values {
		fmt.Printf(" %T=%.20s", v, fmt.Sprint(v))
	}
}

// try runs a function from a fresh state, and shows how it ends.
func try(n int, f func(p, q string) string) {
	global, list, byName, queue, turn = "start", []string{"a", "k7", "c"}, map[string]string{"k": "v"}, make(chan string, 100), n
	g = &record{s: "first", box: "boxed", next: &record{s: "second", box: "k7 in a box"}}
	fmt.Printf("\nf%d:", n)
	defer func() {
		if r := recover(); r != nil {
			fmt.Print(" panic: ", r)
			for depth := 1; depth < 10; depth++ {
				if _, file, line, _ := runtime.Caller(depth); strings.HasSuffix(file, "main.go") {
					fmt.Print(" ", line)
				}
			}
		}
		show(global, g.s, list)
	}()
	show(f(word(), word()))
}
