package main

import (
	"fmt"
	"strings"
	"testing"
)

type parser struct {
	a, b []byte
	x, y any
}

//go:noinline
func (p *parser) turn() {
	p.a = p.b
	p.a, p.b = p.a[1:], p.b[2:]
	p.x, p.y = p.y, p.x
}

var long = strings.Repeat("-plum", 20)

func main() {
	fmt.Println(testing.AllocsPerRun(5, func() {
		var buffer [16]byte
		copy(buffer[:], long)
		p := parser{b: buffer[:], x: "plum"}
		p.turn()
	}))
	fmt.Println(testing.AllocsPerRun(5, func() {
		b := []byte(long)
		c := b
		_ = c[0]
	}))
}
