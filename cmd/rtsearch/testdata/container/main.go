// Kiosk prints a ticket for each line of its input. Its texts come from each kind of place that rtsearch finds in the source.
package main

import (
	"bufio"
	"embed"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"strings"
	"syscall"
	"text/template"

	"example.com/kiosk/ticket"
)

const welcome = `Welcome to the kiosk
Type your name below
` + "We close at six in the evening\n" +
	"Dogs must wait outside\n"

//go:embed templates
var templates embed.FS

//go:embed farewell.txt
var farewell string

func main() {
	if len(os.Args) > 1 {
		leaveOrphan()
		return
	}
	signals := make(chan os.Signal, 1)
	signal.Notify(signals, syscall.SIGTERM)
	go closeAt(signals)
	page := template.Must(template.ParseFS(templates, "templates/ticket.txt"))
	notice, _ := os.ReadFile("data/notice.txt")
	_, notes, _ := strings.Cut(string(notice), "\n")
	fmt.Print(welcome)
	fmt.Print(notes)
	fmt.Println("ready")
	for lines := bufio.NewScanner(os.Stdin); lines.Scan(); {
		if lines.Text() == "orphan" {
			output, _ := exec.Command(os.Args[0], "parent").Output()
			fmt.Printf("the orphan is %s\n", output)
			continue
		}
		text, err := ticket.Issue(lines.Text())
		if err != nil {
			fmt.Println("refused:", err)
			continue
		}
		page.Execute(os.Stdout, text)
		os.Stdout.WriteString(farewell)
	}
}

// leaveOrphan starts a child that prints its id, and does not wait for it.
func leaveOrphan() {
	if os.Args[1] == "child" {
		fmt.Print(os.Getpid())
		return
	}
	child := exec.Command(os.Args[0], "child")
	child.Stdout = os.Stdout
	child.Start()
}

func closeAt(signals <-chan os.Signal) {
	<-signals
	fmt.Println("closing")
	os.Exit(7)
}
