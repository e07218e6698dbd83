package main

import (
	"fmt"
	"runtime"
)

//go:noinline
func use(b []byte) int { return len(b) }

type message struct{ Body []byte }

func shadowedSource(data []byte, offset int) int {
	if offset > 0 {
		data := append([]byte(nil), data[offset:]...)
		return use(data)
	}
	return 0
}

func shadowedStruct(header []byte, msg message) int {
	{
		msg := append(header, msg.Body...)
		return use(msg)
	}
}

func aliasedSource(to, from *message, offset int) int {
	to.Body = append(to.Body[:0], from.Body[offset:]...)
	return use(to.Body)
}

func byteIndex(buf []byte, s string) int {
	var n uint8
	for i := range len(s) {
		buf[n], n = s[i], n+1
	}
	return int(n)
}

func byteIndexThroughPointer(buf []byte) int {
	var n uint8
	p := &n
	buf[n], *p = 'x', 200
	return int(n)
}

//go:noinline
func quinceHandler(buf []byte) {
	runtime.Stack(buf, false)
}

func main() {
	m := &message{make([]byte, 100)}
	fmt.Println(shadowedSource(m.Body, 90), shadowedStruct([]byte{1}, *m), aliasedSource(m, m, 90))
	fmt.Println(byteIndex(make([]byte, 3), "abc"), byteIndexThroughPointer(make([]byte, 3)))

	buf := make([]byte, 4096)
	for round := range 50 {
		if round == 49 {
			quinceHandler(buf)
		}
		use(buf)
	}
}
