package main

import (
	"bufio"
	"bytes"
	"strconv"
	"strings"
	"unsafe"
)

// Except for matchAlways, these workloads evaluate a long text, or a part of it, on every
// iteration. A search that scanned the whole value each time would take quadratic time.
// Their size is the length of the text in bytes.

// nearMissLine almost contains the text that is searched for, which makes it hard to rule out.
const nearMissLine = "sloe-4 s\n"

// sink receives the loops' results, so that the compiler cannot remove the loops.
var sink int

// A lexer reads a string that it keeps in a field, one byte at a time.
type lexer struct {
	input  string
	offset int
}

//go:noinline
func (l *lexer) next() byte {
	l.offset++
	return l.input[l.offset-1]
}

// lex returns work that reads all of input with a lexer.
func lex(input string) func() {
	return func() {
		for l := (lexer{input: input}); l.offset < len(l.input); {
			sink += int(l.next())
		}
	}
}

// indexBytes reads a text that does not match, one byte at a time.
func indexBytes(size int) func() { return lex(strings.Repeat(nearMissLine, size/len(nearMissLine))) }

// indexBytesWithMatch is like indexBytes, but the text has a match at its end.
func indexBytesWithMatch(size int) func() {
	return lex(strings.Repeat(nearMissLine, size/len(nearMissLine)) + searchedText())
}

// searchedText returns the text that is searched for. It builds the text, so that no constant matches.
func searchedText() string { return "sloe-" + strconv.Itoa(42) }

// cutLines cuts one line after another off the front of a string.
func cutLines(size int) func() {
	text := strings.Repeat(nearMissLine, size/len(nearMissLine))
	return func() {
		for rest := text; rest != ""; sink++ {
			_, rest, _ = strings.Cut(rest, "\n")
		}
	}
}

// cutByteLines does the same with a byte slice, and also views the rest as a string each time.
func cutByteLines(size int) func() {
	data := bytes.Repeat([]byte(nearMissLine), size/len(nearMissLine))
	return func() {
		for rest := data; len(rest) > 0; sink++ {
			sink += len(unsafe.String(&rest[0], len(rest)))
			_, rest, _ = bytes.Cut(rest, []byte("\n"))
		}
	}
}

// readLines reads a text through two buffers that are refilled in place, and cuts lines off
// each: first a buffer on the stack, and then the buffer of a bufio.Reader.
func readLines(size int) func() {
	text := strings.Repeat(nearMissLine, size/len(nearMissLine))
	firstLineLength := func(data []byte) int {
		sink++
		return max(1, bytes.IndexByte(data, '\n')+1)
	}
	return func() {
		buffer, r := make([]byte, 64<<10), strings.NewReader(text)
		for n, _ := r.Read(buffer); n > 0; n, _ = r.Read(buffer) {
			for rest := buffer[:n]; len(rest) > 0; {
				rest = rest[firstLineLength(rest):]
			}
		}
		buffered := bufio.NewReaderSize(strings.NewReader(text), 64<<10)
		for _, err := buffered.Peek(1); err == nil; _, err = buffered.Peek(1) {
			rest, _ := buffered.Peek(buffered.Buffered())
			must(buffered.Discard(firstLineLength(rest)))
		}
	}
}

// growBuffers appends to three kinds of buffer, and evaluates their whole contents each time.
func growBuffers(size int) func() {
	return func() {
		var (
			builder strings.Builder
			buffer  bytes.Buffer
			slice   []byte
		)
		for builder.Len() < size {
			builder.WriteString(nearMissLine)
			buffer.WriteString(nearMissLine)
			slice = strconv.AppendBool(append(slice, "sloe"...), true)
			if strings.HasSuffix(builder.String(), "?") || bytes.HasSuffix(buffer.Bytes(), nil) {
				sink++
			}
		}
	}
}

// matchAlways evaluates a matching text the given number of times. The section "matches" of
// test/bench finds the loop's body by its comment, and sets a condition that uses texts and i.
func matchAlways(times int) func() {
	texts := []string{"a " + searchedText(), searchedText() + " in a longer line"}
	return func() {
		for i := range times {
			sink += len(texts[i%len(texts)]) // the breakpoint goes here
		}
	}
}
