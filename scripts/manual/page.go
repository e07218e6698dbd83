package main

// This file sets the help of the commands as one man page. Cobra's own generator is of no use here: it reads
// the help as Markdown, which spoils the backslashes, asterisks and angle brackets of plain text.

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"
)

// A page collects the source of a man page.
type page struct{ strings.Builder }

// manPage returns a page that has a section for each command below root.
func manPage(root *cobra.Command, version string, date time.Time) string {
	var p page
	p.request(fmt.Sprintf(`.TH RTSEARCH 1 %s "rtsearch %s"`, date.Format(time.DateOnly), escape(version)))
	p.request(".nh") // A hyphen in the middle of a flag or a path would mislead.
	p.request(".ad l")
	p.request(".SH NAME")
	p.text(root.Name() + " - " + root.Short)
	p.request(".SH SYNOPSIS")
	p.text(root.Name() + " COMMAND [flags] [ARGUMENTS]")
	p.request(".SH EXAMPLES")
	p.verbatim(root.Example)

	p.request(".SH COMMANDS")
	var commands []*cobra.Command
	for _, cmd := range root.Commands() {
		if cmd.IsAvailableCommand() {
			commands = append(commands, cmd)
			p.item(cmd.Name(), cmd.Short)
		}
	}
	for _, cmd := range commands {
		p.command(cmd)
	}
	return p.String()
}

// command adds the section of a command, and then the sections of its subcommands.
func (p *page) command(cmd *cobra.Command) {
	p.request(".SH " + escape(strings.ToUpper(cmd.CommandPath())))
	p.request(".B")
	p.text(cmd.UseLine())
	for paragraph := range strings.SplitSeq(strings.Trim(cmp.Or(cmd.Long, cmd.Short), "\n"), "\n\n") {
		if isLaidOut(paragraph) {
			p.verbatim(paragraph)
		} else {
			p.request(".PP")
			p.text(paragraph)
		}
	}
	if cmd.HasExample() {
		p.verbatim(cmd.Example)
	}
	cmd.LocalFlags().VisitAll(p.flag)
	for _, sub := range cmd.Commands() {
		if sub.IsAvailableCommand() {
			p.command(sub)
		}
	}
}

// isLaidOut reports whether a paragraph has an indented line, as a table or an example has.
func isLaidOut(paragraph string) bool {
	return strings.Contains("\n"+paragraph, "\n ") || strings.Contains(paragraph, "\t")
}

// flag adds a flag in the words of its line in --help, which has the name of its value and its default.
func (p *page) flag(f *pflag.Flag) {
	if f.Hidden {
		return
	}
	var alone pflag.FlagSet
	alone.AddFlag(f)
	names, usage, _ := strings.Cut(strings.TrimSpace(alone.FlagUsages()), "  ")
	p.item(names, strings.TrimSpace(usage))
}

func (p *page) item(term, description string) {
	p.request(".TP")
	p.request(".B")
	p.text(term)
	p.text(description)
}

// verbatim adds a paragraph whose lines stay as they are.
func (p *page) verbatim(text string) {
	p.request(".PP")
	p.request(".nf")
	p.text(text)
	p.request(".fi")
}

func (p *page) request(line string) { fmt.Fprintln(p, line) }

// text adds plain text. The zero-width \& keeps a line that starts with a period from being read as a request.
func (p *page) text(text string) {
	for line := range strings.SplitSeq(text, "\n") {
		fmt.Fprintln(p, `\&`+escape(line))
	}
}

// escapes keeps the characters that a formatter would interpret, or replace with others that a shell does not accept.
var escapes = strings.NewReplacer(`\`, `\e`, "-", `\-`, "'", `\(aq`, "`", `\(ga`, `"`, `\(dq`, "^", `\(ha`, "~", `\(ti`)

func escape(text string) string { return escapes.Replace(text) }
