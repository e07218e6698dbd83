package permit

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// A Kind is a kind of action that the sandbox refuses.
type Kind string

// The kinds of action.
const (
	Write   Kind = "write"
	Connect Kind = "connect"
	Signal  Kind = "signal"
	Start   Kind = "start" // of a process, in a folder that the program may not write to
)

// A Refusal is an action that the sandbox did not let a program perform.
type Refusal struct {
	Kind   Kind   `json:"kind"`
	Target string `json:"target"`         // a path, a server or a process
	Flag   string `json:"flag,omitempty"` // the command-line argument that would allow the action; empty for a signal
}

// String describes the action, as in "write to /etc/motd".
func (r Refusal) String() string {
	switch r.Kind {
	case Signal:
		return "signal " + r.Target
	case Start:
		return "start a process in " + r.Target
	}
	return string(r.Kind) + " to " + r.Target
}

// Remedy returns a clause that says which flag allows the action. The refusal must have a flag.
// It warns of a flag that would let the program change or remove all of the user's files.
func (r Refusal) Remedy() string {
	remedy := shell.Command(r.Flag) + " allows that"
	if r.exposesHome() {
		remedy += ", but exposes all of your home folder; a folder inside it is safer"
	}
	return remedy
}

// exposesHome reports whether the flag allows writes to the home folder, or to a folder above it.
func (r Refusal) exposesHome() bool {
	folder, isWrite := strings.CutPrefix(r.Flag, "--"+WriteFlag+"=")
	home, err := os.UserHomeDir()
	if !isWrite || err != nil {
		return false
	}
	home, _ = filepath.EvalSymlinks(home) // the folder in the flag has its links resolved too
	return paths.Within(home, folder)
}

// Compare orders refusals by kind, target and flag.
func Compare(a, b Refusal) int {
	return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Target, b.Target), cmp.Compare(a.Flag, b.Flag))
}

// OfKind returns the refusals whose kind is one of the given kinds.
func OfKind(refusals []Refusal, kinds ...Kind) []Refusal {
	return slices.DeleteFunc(slices.Clone(refusals), func(r Refusal) bool { return !slices.Contains(kinds, r.Kind) })
}

// Without returns the refusals that are not among the known refusals. It compares
// their flags, because the name of a temporary file differs from run to run.
func Without(refusals, known []Refusal) []Refusal {
	return slices.DeleteFunc(slices.Clone(refusals), func(r Refusal) bool {
		return slices.ContainsFunc(known, func(k Refusal) bool { return k.Flag == r.Flag })
	})
}

// Describe returns a clause for a message, which names the first few refusals and their flags.
func Describe(refusals []Refusal) string {
	const maxListed = 5
	var actions []string
	for _, r := range refusals[:min(len(refusals), maxListed)] {
		action := r.String()
		if r.Flag != "" {
			action += " (" + r.Remedy() + ")"
		}
		actions = append(actions, action)
	}
	if len(refusals) > maxListed {
		actions = append(actions, fmt.Sprintf("%d more", len(refusals)-maxListed))
	}
	return "it was not allowed to " + strings.Join(actions, ", nor ")
}

// Events returns a "refused" event for each refusal, ready to be encoded as JSON.
func Events(refusals []Refusal) (events []any) {
	type event struct {
		Event string `json:"event"`
		Refusal
	}
	for _, r := range refusals {
		events = append(events, event{"refused", r})
	}
	return events
}
