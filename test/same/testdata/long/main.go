// This program reads long texts in ways that could make the agent wrongly remember that a value has no match.
// Each function writes the text "sloe-42" only in its last round, and hides the text from the probes as it does so.
package main

import (
	"bufio"
	"bytes"
	"io"
	"runtime"
	"strconv"
	"strings"
	"sync"
	"unsafe"
)

const size, rounds = 8 << 10, 300

var total int

//go:noinline
func use(s string) { total += len(s) }

//go:noinline
func useBytes(b []byte) { total += len(b) + int(b[len(b)/2]); total -= bytes.IndexByte(b, 0) }

// plant writes byte by byte, so that no probe sees the text.
func plant(b []byte, round int) {
	for i, c := range [...]byte{' ', 's', 'l', 'o', 'e', '-', '4', '1' + byte(round/(rounds-1)), ' '} {
		b[size/5+i] = c
	}
}

func filler(n int) []byte { return bytes.Repeat([]byte{'x'}, n) }

func reusedAddress() {
	buffer := filler(size)
	for round := range rounds {
		plant(buffer, round)
		s := strings.ToLower(strings.ToUpper(string(buffer)))
		use(s)
		use(s)
		if round%10 == 8 {
			runtime.GC()
		}
	}
}

func onStack(round, depth int) {
	if depth > 0 {
		onStack(round, depth-1)
		return
	}
	var buffer [size]byte
	plant(buffer[:], round)
	useBytes(buffer[:])
	useBytes(buffer[:])
}

// cutOnStack cuts a buffer down in each of many calls, which all have it at one address.
func cutOnStack(round int) {
	var buffer [size]byte
	plant(buffer[:], round)
	for rest := buffer[:]; len(rest) > 0; rest = rest[256:] {
		useBytes(rest)
	}
}

func sameFrame() {
	for round := range rounds {
		cutOnStack(round)
	}
}

func peeked() {
	r := bufio.NewReaderSize(new(source), size)
	for _, err := r.Peek(1); err == nil; _, err = r.Peek(1) {
		rest, _ := r.Peek(r.Buffered())
		useBytes(rest)
		r.Discard(256)
	}
}

func aliasedOnce() {
	buffer := filler(size)
	s := unsafe.String(&buffer[0], size)
	for round := range rounds {
		copy(buffer[size/5:], " sloe-"+strconv.Itoa(41+round/(rounds-1))+" ")
		use(s)
		use(s)
	}
}

func movingStack() {
	for round := range rounds {
		var group sync.WaitGroup
		group.Go(func() { onStack(round, round%3) })
		group.Wait()
	}
}

func growingBuilder() {
	var b strings.Builder
	for round := range rounds {
		for _, piece := range []string{"a line of no interest\nslo", "e-", strconv.Itoa(41 + round/(rounds-5)), "\n"} {
			b.WriteString(piece)
			use(b.String())
		}
	}
}

func aliased() {
	buffer := filler(size)
	for round := range rounds {
		plant(buffer, round)
		s := unsafe.String(&buffer[0], size)
		use(s)
		use(s[1:])
		use(s[:size/3])
		use(s[size/5-100 : size/5+100])
		use(*(*string)(unsafe.Pointer(&buffer)))
	}
}

// A source gives lines that differ only in the last round.
type source struct{ round int }

func (s *source) Read(p []byte) (int, error) {
	if s.round == rounds {
		return 0, io.EOF
	}
	for i := range size {
		p[i] = 'x'
	}
	plant(p, s.round)
	p[size-1] = '\n'
	s.round++
	return size, nil
}

func read() {
	buffer, r := make([]byte, size), io.Reader(new(source))
	for n, _ := r.Read(buffer); n > 0; n, _ = r.Read(buffer) {
		useBytes(buffer[:n])
	}
}

func scanned() {
	lines := bufio.NewScanner(new(source))
	for lines.Buffer(make([]byte, size), size); lines.Scan(); {
		line := lines.Bytes()
		useBytes(line)
	}
}

func appended() {
	var buffer []byte
	long := filler(size)
	for round := range rounds {
		buffer = append(buffer[:0], long...)
		buffer = strconv.AppendInt(append(buffer, " sloe-"...), int64(41+round/(rounds-1)), 10)
		buffer = append(append(buffer, ' '), long[:size/2]...)
		useBytes(buffer)
	}
}

func copied() {
	buffer := filler(size)
	for round := range rounds {
		copy(buffer[size/5:], " sloe-"+strconv.Itoa(41+round/(rounds-2)-round/(rounds-1))+" ")
		useBytes(buffer)
	}
}

func cut() {
	some := strings.Repeat("sloe-4 s\n", 130)
	text := some + "sloe-" + strconv.Itoa(42) + "\n" + some + "asloe-" + strconv.Itoa(421) + "\n" + some
	for rest := text; rest != ""; {
		_, rest, _ = strings.Cut(rest, "\n")
	}
	for i := range len(text) {
		use(text[i:])
		use(text[:i])
		use(text[len(text)-i:])
	}
}

// variables get their texts with no match on the way, so only an assignment can tell the agent to scan them again.
func variables() {
	texts := strings.FieldsFunc(strings.Map(func(r rune) rune { return r ^ 1 }, "onuihof!rmnd,53!onuihof"), func(r rune) bool { return r == ' ' })
	var assigned, pointed string
	for _, declared := range texts {
		total += len(declared) + len(declared) + len(declared)
	}
	for _, assigned = range texts {
		total += len(assigned) + len(assigned[1:])
	}
	for i := range texts {
		for _, *&pointed = range texts[i : i+1] {
			total += len(pointed)
		}
	}
}

func shared() {
	text := strings.Repeat("x", size/2) + " sloe-" + strconv.Itoa(42) + " " + strings.Repeat("x", size/2)
	var group sync.WaitGroup
	for g := range 8 {
		group.Go(func() {
			for i := g; i < len(text); i += 8 {
				runtime.KeepAlive(len(text[i:]))
			}
		})
	}
	group.Wait()
}

func main() {
	for _, f := range []func(){reusedAddress, movingStack, sameFrame, peeked, aliasedOnce, growingBuilder, aliased, read, scanned, appended, copied, cut, variables, shared} {
		f()
	}
}
