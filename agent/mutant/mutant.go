// Package mutant switches on one of the mutants that rtsearch mutate has compiled into a program.
//
// It is a part of the agent, and is linked only into a build for rtsearch mutate.
// It is part of rtsearch's implementation, and not for import by other modules.
package mutant

import (
	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/agent/rt"
)

// The environment variables that switch a mutant on, in a program and in the copies of itself that it starts.
const (
	// IDVariable holds the id of a mutant of the source, in lower-case hexadecimal digits.
	IDVariable = "RTSEARCH_MUTANT"
	// ReplaceVariable holds texts of SQL, each followed by the text to send in its place. [Separator] ends each text.
	ReplaceVariable = "RTSEARCH_REPLACE"
)

// Separator is the record separator of ASCII.
const Separator = '\x1e'

// Active is the id of the mutant that is on, or zero. It does not change once the program's own code runs.
var Active uint64

// replacements is the value of [ReplaceVariable].
var replacements string

// Init takes the values of [IDVariable] and [ReplaceVariable].
// The runtime calls it before any other package is initialised.
func Init(id, pairs string) {
	for _, digit := range id {
		if digit >= 'a' {
			digit -= 'a' - 10 - '0'
		}
		Active = Active<<4 | uint64(digit-'0')
	}
	replacements = pairs
}

// Pick takes the place of a constant. It returns mutated if the mutant with the given id is on.
func Pick[T any](id uint64, mutated, original T) T {
	if Active == id {
		return mutated
	}
	return original
}

// An Error is the error that a mutant returns. It serves in place of errors.New, which a package may not import.
type Error string

func (e Error) Error() string { return string(e) }

// A mutant that makes code slow sleeps for Delay nanoseconds.
// It does so only MaxDelays times, since a loop would otherwise take for ever.
const (
	Delay     = 1e9
	MaxDelays = 3
)

var delays uint64

// Wait sleeps if the mutant with the given id is on.
func Wait(id uint64) {
	if Active == id && rt.AtomicAdd(&delays, 1) <= MaxDelays {
		rt.Sleep(Delay)
	}
}

// Replacing reports whether any SQL is to be replaced. A hook asks that before it calls [Replace].
func Replacing() bool { return replacements != "" }

// Replace returns the SQL to send when the program wants to send sql.
func Replace(sql string) string {
	for rest := replacements; rest != ""; {
		var from, to string
		from, rest = rt.Cut(rest, Separator)
		to, rest = rt.Cut(rest, Separator)
		if from == sql {
			cover.NoteReplacement()
			return to
		}
	}
	return sql
}
