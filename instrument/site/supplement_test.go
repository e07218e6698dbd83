package site_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

func TestASupplementHasOnlyTheLiteralsOfSites(t *testing.T) {
	const src = `package main

const greeting = "Good " +
	"morning"
const unusedKey = "sesame"

func main() { println(greeting, "Ann") }
`
	dir := t.TempDir()
	file := filepath.Join(dir, "main.go")
	if err := os.WriteFile(file, []byte(src), 0o600); err != nil {
		t.Fatal(err)
	}
	named := site.Site{Value: "Good morning", Declared: site.Position{File: file, Line: 3}}
	named.File, named.Line, named.EndLine = file, 7, 7
	literal := site.Site{Value: "Ann"}
	literal.File, literal.Line, literal.EndLine = file, 7, 7
	table := newTable(t, &site.Package{Path: "main", Dir: dir, Files: []site.File{{Path: file}}, Sites: []site.Site{named, literal}})

	got := site.NewSupplement(table, site.Toolchain{}).Outlines[0].Literals
	want := source.Literals{{Line: 3, Value: "Good "}, {Line: 4, Value: "morning"}, {Line: 7, Value: "Ann"}}
	if !slices.Equal(got, want) {
		t.Errorf("the literals are %+v, want %+v", got, want)
	}
}
