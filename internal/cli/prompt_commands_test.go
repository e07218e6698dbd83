package cli

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestCommandsHaveOtherNames(t *testing.T) {
	for typed, want := range map[string]string{"eval": "print", "exit": "quit", "p": "print", "": "next"} {
		if got, err := lookupCommand(typed, ""); err != nil || got.name != want {
			t.Errorf("%q is the command %q, %v; want %s", typed, got.name, err, want)
		}
	}
}

func TestHintOffersANextMatchOnlyInASearch(t *testing.T) {
	if hint := commandHint(new(api.State)); strings.Contains(hint, "next") || !strings.Contains(hint, "find") {
		t.Errorf("with no search, the hint is %q", hint)
	}
	if hint := commandHint(&api.State{Query: &api.Query{Text: "plum"}}); !strings.Contains(hint, "next match") {
		t.Errorf("in a search, the hint is %q", hint)
	}
	if hint := commandHint(&api.State{Program: &api.Program{Command: []string{"air"}}}); !strings.Contains(hint, "end the command") {
		t.Errorf("under exec, the hint is %q", hint)
	}
}

func TestHelpOffersCtrlCOnlyWhereItPauses(t *testing.T) {
	c, _ := lookupCommand("continue", "")
	if help := c.helpFor(new(api.Program)); !strings.Contains(help, "Ctrl-C pauses") {
		t.Errorf("under run, the help is %q", help)
	}
	if help := c.helpFor(&api.Program{Command: []string{"air"}}); strings.Contains(help, "pauses") {
		t.Errorf("under exec, the help is %q", help)
	}
}

func TestParseQuery(t *testing.T) {
	for line, want := range map[string]api.Query{
		`out of stock`: {Text: "out of stock"},
		`-i -w a b`:    {Text: "a b", IgnoreCase: true, WholeWord: true},
		`-iE "\d+"`:    {Text: `\d+`, IgnoreCase: true, Regexp: true},
		`" a\n"`:       {Text: " a\n"},
		`'a b'`:        {Text: "a b"},
		`-i`:           {Text: "-i"},
		`--force it`:   {Text: "--force it"},
		`--exact -i x`: {Text: "x", IgnoreCase: true, NoShortcuts: true},
		`"-i x"`:       {Text: "-i x"},
	} {
		if got := parseQuery(line); !got.Equal(want) {
			t.Errorf("parseQuery(%q) = %+v, want %+v", line, got, want)
		}
	}
}
