// This program prints how often each of several calls allocates. Each count is zero only as long as
// the compiler inlines a small function.
package main

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
)

type label string

type entry struct {
	key   string
	label label
	data  []byte
	value any
}

func plain(key string) *entry          { return &entry{key: key + "", label: "fixed"} }
func named(l label, b []byte) *entry   { return &entry{label: l, data: b} }
func boxed(v any) *entry               { return &entry{value: v} }
func pair(s string) (string, bool)     { return s, true }
func made(s string) (*entry, string)   { return new(entry), s }
func passed(s string) (*entry, string) { return made(s) }
func tuple(s string) *entry            { key, _ := pair(s); return &entry{key: key} }
func written(b *bytes.Buffer) *entry   { b.WriteByte('x'); return new(entry) }
func repeated(s string) *entry         { return &entry{key: s[len(s)/2 : len(s)], label: label(s)} }

var text, data = strings.Repeat("some text ", 3), []byte("some bytes")

func main() {
	var buffer bytes.Buffer
	buffer.Grow(1000)
	for _, f := range []func(){
		func() { _ = plain(text) },
		func() { _ = named(label(text), data) },
		func() { _ = boxed(text) },
		func() { _ = tuple(text) },
		func() { _, _ = passed(text) },
		func() { _ = written(&buffer) },
		func() { _ = repeated(text) },
	} {
		fmt.Println(testing.AllocsPerRun(10, f))
	}
}
