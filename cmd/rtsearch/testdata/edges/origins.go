package main

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"log"
	"os"
	"strings"
)

type count int

func logf(format string, args ...any) {
	log.Printf(format, args...) // want +log.Printf
}

func logOperand(args ...any) {
	log.Print(args...) // want log.Print
}

func formats() {
	fmt.Printf("fig %d\n", 10)                      // want +fmt.Printf
	fmt.Printf("fig %d\n", 10)                      // want +fmt.Printf
	fmt.Printf("%v fig %v\n", io.EOF, count(11))    // want +fmt.Printf
	use(fmt.Sprintf("%v, fig %d", io.EOF, 12) + "") // want +fmt.Sprintf("%v, fig %d", io.EOF, 12); fmt.Sprintf("%v, fig %d", io.EOF, 12) + ""
	logf("fig %d", 13)
	var b bytes.Buffer
	b.WriteString("fig ")
	b.WriteString("14")  // want +bytes.(*Buffer).WriteString
	fmt.Println(&b)      // want fmt.Println
	use(b.String())      // want b.String()
	b.WriteTo(os.Stdout) // want bytes.(*Buffer).WriteTo
}

func failures() {
	err := fmt.Errorf("fig %d", 20)   // want +fmt.Errorf
	err = fmt.Errorf("load: %w", err) // want fmt.Errorf
	fmt.Println(err)                  // want fmt.Println
	logOperand(err)
	use(err.Error())            // want err.Error()
	use(fmt.Sprintf("%v", err)) // want fmt.Sprintf("%v", err)

	// The first sight of these texts is not where they were made.
	fmt.Println(&os.PathError{Op: "fig", Path: "21", Err: io.EOF})     // want fmt.Println
	use((&os.PathError{Op: "fig", Path: "22", Err: io.EOF}).Error())   // want (&os.PathError{Op: "fig", Path: "22", Err: io.EOF}).Error()
	use(fmt.Sprint(&os.PathError{Op: "fig", Path: "23", Err: io.EOF})) // want fmt.Sprint(&os.PathError{Op: "fig", Path: "23", Err: io.EOF})

	fmt.Println(errors.New("fig 24")) // want +"fig 24"; fmt.Println
}

func passedOn() {
	s := "fig 30"                             // want +"fig 30"
	s = strings.TrimSpace(s)                  // want s; strings.TrimSpace(s)
	s = "<" + s                               // want s; "<" + s
	s += ">"                                  // want s += ">"
	fmt.Println(struct{ hidden string }{s})   // want s; fmt.Println
	r := strings.NewReader(s)                 // want s
	use(io.ReadAll(r))                        // want io.ReadAll(r)
	use(strings.ToLower("FIG 30"))            // want +strings.ToLower("FIG 30")
	use(strings.Clone("fig 31"), "a fig 31.") // want +"fig 31"; +"a fig 31."; strings.Clone("fig 31")
}

func inputs() {
	r, w, _ := os.Pipe()
	fmt.Fprintln(w, "fig", 40) // want +fmt.Fprintln
	lines := bufio.NewScanner(r)
	lines.Scan()      // want +bufio.(*Scanner).Scan
	use(lines.Text()) // want +lines.Text()
	use(lines.Text()) // want lines.Text()
}
