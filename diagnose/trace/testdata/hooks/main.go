// Hooks passes "fig 42" through each hook, and mostly has no expression that holds it.
// A comment lists the matches of its line: the library function or the expression,
// with + for an origin, and with a count if that is not 1. Once the program has had the text,
// a write that puts it together may only be copying it, and is no origin.
package main

import (
	"bufio"
	"bytes"
	"compress/gzip"
	"database/sql"
	"embed"
	"encoding/json"
	"errors"
	"fmt"
	"html/template"
	"io"
	"log"
	"log/slog"
	"os"
	"path/filepath"
	"strings"
)

const fig, n = "fig ", 42

//go:embed text.txt
var files embed.FS

func main() {
	dir, _ := os.MkdirTemp("", "")
	defer os.RemoveAll(dir)
	formats()
	logs()
	buffers()
	streams(filepath.Join(dir, "file"))
	values()
	network()
	datagrams()
	ignoredHeader()
	process()
	console()
	rows()
}

func formats() {
	for range 3 {
		fmt.Printf("fig %d\n", n) // want +fmt.Printf 3
	}
	fmt.Print(fig, n, "\n")                                      // want +fmt.Print
	fmt.Fprintln(io.MultiWriter(os.Stdout, os.Stderr), "fig", n) // want +fmt.Fprintln
	s := fmt.Sprintf("fig %d", n)                                // want +fmt.Sprintf("fig %d", n)
	fmt.Println(s)                                               // want s; fmt.Println
	err := fmt.Errorf("fig %d", n)                               // want +fmt.Errorf
	fmt.Println(errors.Join(err))                                // want fmt.Println
	fmt.Println(len(strings.ToLower("FIG 42")), fmt.Sprint(n))   // want +strings.ToLower("FIG 42")
	format := fmt.Sprint
	format(fig, n)              // want format(fig, n)
	defer fmt.Println("fig", n) // want +fmt.Println
}

func logs() {
	log.New(os.Stdout, "", 0).Printf("fig %d", n)                       // want +log.(*Logger).Printf
	log.New(struct{ io.Writer }{io.Discard}, fig, 0).Print(n)           // want +log.(*Logger).Print
	slog.New(slog.NewTextHandler(io.Discard, nil)).Info("", "k", key{}) // want log/slog.(*Logger).Info
}

// A key shows a text that it does not hold.
type key struct{}

func (key) Format(f fmt.State, _ rune) {
	f.Write([]byte(fig))
	f.Write([]byte("42"))
}

func buffers() {
	var b bytes.Buffer
	b.WriteString(fig)
	b.Write([]byte("42")) // want bytes.(*Buffer).Write
	b.WriteString("fig 4")
	b.WriteByte('2') // want bytes.(*Buffer).WriteByte
	b.WriteString("fig 4")
	b.WriteRune('2') // want bytes.(*Buffer).WriteRune
	b.WriteString("fig 4")
	b.Reset()
	b.WriteString("2")

	var s strings.Builder
	s.WriteString("fig 4")
	s.WriteRune('2') // want strings.(*Builder).WriteRune
	s.Write([]byte(fig))
	s.WriteString("42") // want strings.(*Builder).WriteString

	page := template.Must(template.New("").Parse("<p>fig {{.}}</p>"))
	for _, w := range []io.Writer{&b, os.Stdout, os.Stdout} {
		page.Execute(w, n) // want html/template.(*Template).Execute 3
	}
	json.NewEncoder(os.Stdout).Encode(strings.Fields("fig 4 2"))
}

func streams(path string) {
	f, _ := os.Create(path)
	f.WriteString("fig")
	os.Stdout.WriteString("fig 4") // another stream
	f.WriteString(" 4")
	f.WriteString("2 fig 4") // want os.(*File).WriteString
	os.Stdout.WriteString("\n")

	// A flush has nothing new, wherever it cuts the text.
	w := bufio.NewWriterSize(f, 4)
	w.WriteString("! fig")
	w.WriteByte(' ')
	w.Write([]byte("42")) // want bufio.(*Writer).Write
	for range 2 {
		fmt.Fprint(w, fig, n) // want +fmt.Fprint 2
		w.Flush()
	}
	// Neither do other writers at one address join their pieces, nor do writes at different places.
	for i, piece := range []string{fig, "42"} {
		w := bufio.NewWriter([]io.Writer{os.Stdout, os.Stderr}[i])
		w.WriteString(piece)
		w.Flush()
		f.WriteAt([]byte(piece), int64(200-100*i))
	}
	f.Close()

	f, _ = os.Open(path)
	piece := make([]byte, 4)
	f.Read(piece)
	f.Read(piece)                // want +os.(*File).Read
	f.ReadAt(make([]byte, 6), 0) // want +os.(*File).ReadAt
	f.Seek(0, io.SeekStart)
	bufio.NewScanner(f).Scan() // want +bufio.(*Scanner).Scan
	f.Seek(0, io.SeekStart)
	bufio.NewReader(f).Peek(1) // want +bufio.(*Reader).Peek
	f.Seek(0, io.SeekStart)
	bufio.NewReader(f).ReadString('!') // want +bufio.NewReader(f).ReadString('!')
	f.Seek(0, io.SeekStart)
	copied, _ := os.Create(path + "2")
	io.Copy(copied, f) // want +io.Copy
	os.ReadFile(path)  // want +os.ReadFile(path)

	template.ParseFS(files, "*.txt") // want +html/template.ParseFS
	embedded, _ := files.Open("text.txt")
	io.Copy(io.Discard, embedded) // want +io.Copy

	var packed bytes.Buffer
	z, _ := gzip.NewWriterLevel(&packed, gzip.BestCompression)
	z.Write(bytes.Repeat([]byte(fig), 99))
	z.Write([]byte("42")) // want compress/gzip.(*Writer).Write
	z.Close()
	r, _ := gzip.NewReader(&packed)
	io.Copy(io.Discard, r) // want +io.Copy
}

type secret string

func (secret) String() string { panic("a method of the program was called") }
func (secret) Error() string  { panic("a method of the program was called") }

func pair(v any) (int, any) {
	return 0, v // want v
}

func generic[B ~[]byte](b B) {
	_ = b // want b
}

func values() {
	b := []byte(fig)
	b = append(b, '4', '2') // want +append(b, '4', '2')
	b = append(b, '!')
	if len(b) == 0 || b == nil || b[0] != 'f' || len(b[:3]) != 3 {
		panic("measured")
	}
	for range b {
	}
	c := b[:6]                         // want b[:6]
	var boxed any = c                  // want c
	generic(c)                         // want c
	pair(boxed)                        // want boxed; pair(boxed)
	var named fmt.Stringer = secret(b) // want secret(b)
	_ = named                          // want named
	byName := map[string]any{"": n}
	_ = byName[""]
}

func rows() {
	sql.Register("one", oneRow{})
	db, _ := sql.Open("one", "")
	var column sql.NullString
	db.QueryRow("").Scan(&column) // want +database/sql.(*Row).Scan; +&column
}
