package main

import (
	"bufio"
	"bytes"
	"strconv"
	"strings"
	"unsafe"
)

// These loops read a long text again and again. Their size is its length.

// line has most of the text that is searched for.
const line = "sloe-4 s\n"

// total gives the loops an effect.
var total int

type lexer struct {
	input string
	at    int
}

//go:noinline
func (l *lexer) next() byte {
	l.at++
	return l.input[l.at-1]
}

func lex(input string) func() {
	return func() {
		for l := (lexer{input: input}); l.at < len(l.input); {
			total += int(l.next())
		}
	}
}

func indexBytes(size int) func() { return lex(strings.Repeat(line, size/len(line))) }

func indexFound(size int) func() { return lex(strings.Repeat(line, size/len(line)) + needle()) }

func needle() string { return "sloe-" + strconv.Itoa(42) }

func cutLines(size int) func() {
	text := strings.Repeat(line, size/len(line))
	return func() {
		for rest := text; rest != ""; total++ {
			_, rest, _ = strings.Cut(rest, "\n")
		}
	}
}

func cutByteLines(size int) func() {
	data := bytes.Repeat([]byte(line), size/len(line))
	return func() {
		for rest := data; len(rest) > 0; total++ {
			total += len(unsafe.String(&rest[0], len(rest)))
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
		}
	}
}

// readLines cuts the lines out of a buffer on the stack, and out of that of a bufio.Reader.
func readLines(size int) func() {
	text := strings.Repeat(line, size/len(line))
	cut := func(data []byte) int {
		total++
		return max(1, bytes.IndexByte(data, '\n')+1)
	}
	return func() {
		buffer, r := make([]byte, 64<<10), strings.NewReader(text)
		for n, _ := r.Read(buffer); n > 0; n, _ = r.Read(buffer) {
			for rest := buffer[:n]; len(rest) > 0; {
				rest = rest[cut(rest):]
			}
		}
		buffered := bufio.NewReaderSize(strings.NewReader(text), 64<<10)
		for _, err := buffered.Peek(1); err == nil; _, err = buffered.Peek(1) {
			rest, _ := buffered.Peek(buffered.Buffered())
			must(buffered.Discard(cut(rest)))
		}
	}
}

func growBuffers(size int) func() {
	return func() {
		var (
			builder strings.Builder
			buffer  bytes.Buffer
			slice   []byte
		)
		for builder.Len() < size {
			builder.WriteString(line)
			buffer.WriteString(line)
			slice = strconv.AppendBool(append(slice, "sloe"...), true)
			if strings.HasSuffix(builder.String(), "?") || bytes.HasSuffix(buffer.Bytes(), nil) {
				total++
			}
		}
	}
}

// matchAlways evaluates the text that is searched for so many times.
func matchAlways(times int) func() {
	texts := []string{"a " + needle(), needle() + " in a longer line"}
	return func() {
		for i := range times {
			total += len(texts[i%len(texts)]) // the breakpoint goes here
		}
	}
}
