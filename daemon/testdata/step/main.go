package main

import "os"

type name string

type greeter interface{ greet(string) string }

type polite struct{ word string }

func (p polite) greet(who string) string {
	text := p.word + " " + who
	head, size := cut(text)
	return string(shout(name(head[:size])))
}

func cut(s string) (string, int) {
	return s, len(s)
}

func shout[S ~string](s S) S {
	return s + "!"
}

var host greeter = polite{"hello"}

func main() {
	who := os.Args[1]
	for i := 0; i < 2; i++ {
		who = host.greet(who)
	}
	os.Exit(len(who))
}

// The program passes its argument through an interface, a method and a generic function.
// Tests depend on the numbers of the lines above.
