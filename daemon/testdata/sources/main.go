// Sources runs templates and reads files that hold "fig 42". A comment lists the sources of the matches on its line.
package main

import (
	"bufio"
	"embed"
	"encoding/json"
	html "html/template"
	"io"
	"os"
	"strings"
	text "text/template"
)

//go:embed embedded
var files embed.FS

//go:embed embedded/words.txt
var words string

const letter = `Dear {{.}},
your fig {{.}} is ripe.`

type basket struct{ N int }

func (b basket) Label() string {
	return strings.ToLower("FIG 42") // want template page.html:7
}

func main() {
	templates()
	reads()
}

func templates() {
	funcs := html.FuncMap{"lower": strings.ToLower}
	pages := html.Must(html.New("").Funcs(funcs).ParseGlob("disk/*.html")) // want read page.html:2
	data := basket{42}
	pages.ExecuteTemplate(os.Stdout, "page.html", data) // want template page.html:3; template page.html:5; template row.html:3; template page.html:7; template page.html:8

	text.Must(text.ParseFS(files, "embedded/note.txt")).Execute(os.Stdout, 42) // want template note.txt:2
	text.Must(text.New("").Parse(letter)).Execute(os.Stdout, 42)               // want template main.go:22

	// This source is parsed after another file has been read, and in another folder.
	early, _ := os.ReadFile("disk/early.txt")
	os.ReadFile("disk/row.html")
	os.Chdir("disk")
	text.Must(text.New("").Parse(string(early))).Execute(os.Stdout, 42) // want template early.txt:3

	// Each line that writes to a buffer is a match.
	var buffer strings.Builder
	text.Must(text.ParseFiles("twice.txt")).Execute(&buffer, 42) // want read twice.txt:1; template twice.txt:1; template twice.txt:2

	// Nothing shows that this file is a template until it is parsed.
	settings, _ := os.ReadFile("settings.yaml")
	text.Must(text.New("").Parse(string(settings))).Execute(os.Stdout, 42) // want template settings.yaml:1

	// No file has this source.
	text.Must(text.New("").Parse(strings.ToLower("FIG {{.}}\n"))).Execute(os.Stdout, 42)
}

func reads() {
	os.ReadFile("en.json")               // want read en.json:3
	files.ReadFile("embedded/words.txt") // want read words.txt:2
	_ = words                            // want read words.txt:2

	f, _ := os.Open("en.json")
	json.NewDecoder(f).Decode(new(struct{})) // want read en.json:3

	f, _ = os.Open("list.txt")
	for lines := bufio.NewScanner(f); lines.Scan(); { // want read list.txt:2
		_ = lines.Text() // want read list.txt:2; read list.txt:4
	}
	f.Seek(0, io.SeekStart)
	for r, err := bufio.NewReader(f), error(nil); err == nil; {
		_, err = r.ReadString('\n') // want read list.txt:2; read list.txt:2; read list.txt:4
	}

	// These files are opened by relative paths, and are read in another folder.
	f, _ = os.Open("en.json")
	page, _ := os.Open("early.txt")
	root, _ := os.OpenRoot(".")
	os.Chdir("..")
	io.ReadAll(f) // want read en.json:3
	f, _ = root.Open("en.json")
	io.ReadAll(f) // want read en.json:3
	source, _ := io.ReadAll(page)
	text.Must(text.New("").Parse(string(source))).Execute(os.Stdout, 42) // want template early.txt:3

	// This file has changed by the time of the match.
	f, _ = os.CreateTemp("", "")
	defer os.Remove(f.Name())
	f.WriteAt([]byte("one\nfig "), 0)
	f.WriteAt([]byte("42\n"), 8)
	lines := bufio.NewScanner(f)
	lines.Scan() // want read *:2
	lines.Scan()
	f.WriteAt([]byte("\n\n\nplum"), 0)
	_ = lines.Text()
}
