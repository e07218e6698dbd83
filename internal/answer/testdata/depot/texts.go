package main

import (
	"bufio"
	"encoding/json"
	"flag"
	"fmt"
	"log"
	"log/slog"
	"net/url"
	"os"
	"reflect"
	"strings"
	"text/tabwriter"
)

const closedNotice = "The gates are closed for stocktaking"

const usage = `Usage: depot [flags]
  -gate   the gate to deliver at
  -night  accept lorries after dark
`

var columns = []string{"Aisle", "Pallets held"}

var motto = "Nothing is lost in this depot"

type options struct {
	Crane bool `help:"Lift the containers with the big crane"`
}

type order struct {
	Item     string `json:"item"`
	Quantity int    `json:"quantity"` // ordered
}

type delivery struct {
	Lorry    int `json:"lorry"`
	Quantity int `json:"quantity"` // delivered
}

// notify prints for many callers.
func notify(level, message string) {
	fmt.Printf("\x1b[33m%s\x1b[0m \x1b[1m%s\x1b[0m\n", level, message)
}

func status(open bool) string {
	if open {
		return "ready for loading" // open
	}
	return "ready for loading" // closed
}

func showTexts() {
	notify("NOTE", "ramp one is lowered")
	notify("NOTE", "ramp two is lowered")
	fmt.Println(closedNotice)
	fmt.Print(usage)
	fmt.Println(motto)
	fmt.Println("dock", status(false))
	println("axle load", 7, "tonnes")
	log.Printf("lorry %d left after %dms", 4711, 38)
	log.Printf("lorry %d came after %dms", 4712, 12)
	slog.Info("seal \"checked\"",
		"container", "MSKU-7")
	fmt.Println("Cafe\u0301 in the yard", "opens at", 6)
	fmt.Println(reflect.TypeFor[options]().Field(0).Tag.Get("help"))
	json.NewEncoder(os.Stdout).Encode(map[string]any{"remark": "<fragile> & heavy"})

	json.NewEncoder(os.Stdout).Encode(delivery{Lorry: 8, Quantity: 31})
	fmt.Println("GET /weather?key=" + url.QueryEscape(os.Getenv("DEPOT_TOKEN")+"/="))
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.String("load", "", "Load `cargo`")
	flags.String("drop", "", "Drop `cargo`")
	flags.VisitAll(func(f *flag.Flag) { fmt.Println(strings.ReplaceAll(f.Usage, "`", "")) })
	flag.String("tow", "", "Tow the trailer off the ramp") // its help is never printed

	fmt.Printf("saved to %s, in bays %d\t%d\n", `C:\temp\new`, 1, 500)

	table := tabwriter.NewWriter(os.Stdout, 0, 0, 4, ' ', 0)
	fmt.Fprintln(table, strings.ToUpper(strings.Join(columns, "\t")))
	fmt.Fprintf(table, "north-%d\t%d crates\n", 3, 120)
	table.Flush()

	// These lines are written by another goroutine, with a stack that says nothing of them.
	lines, done := make(chan string, 2), make(chan bool)
	lines <- fmt.Sprintf("queued %d parcels for Bergen", 9)
	close(lines)
	go func() {
		out := bufio.NewWriter(os.Stdout)
		for line := range lines {
			out.WriteString(line + "\n")
		}
		done <- out.Flush() == nil
	}()
	<-done

	fmt.Println("signing in as", os.Getenv("DEPOT_USER"), "with", os.Getenv("DEPOT_TOKEN"))
	fmt.Println(os.Args[1])
	if f, err := os.CreateTemp("", "manifest"); err == nil {
		f.Close()
		os.Remove(f.Name())
	}
	if len(os.Args) > 9 {
		fmt.Println("the sprinklers have gone off")
	}
}

// drawScreen changes one word of a line on the screen, as a full-screen program does.
func drawScreen() {
	fmt.Print("\x1b[2J\x1b[1;1H┌ Conveyor belt is stopped now ┐")
	fmt.Print("\x1b[1;20H" + "running")
	fmt.Print("\x1b[5;1H")
}
