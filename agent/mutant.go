package agent

// The environment variables that switch a mutant on, in a program and in the copies that it starts.
const (
	// MutantVariable holds the id of a mutant of the source.
	MutantVariable = "RTSEARCH_MUTANT"
	// ReplaceVariable holds commands of SQL, each followed by the one to send in its place. [Separator] ends each.
	ReplaceVariable = "RTSEARCH_REPLACE"
)

// Separator is the record separator of ASCII.
const Separator = '\x1e'

// Mutant is the id of the one that is on, or zero. It never changes once the program's own code runs.
var Mutant uint64

var replacements string

// Plant takes the values of the two variables. The runtime calls it before any initialiser.
func Plant(id, pairs string) {
	for _, digit := range id {
		if digit >= 'a' {
			digit -= 'a' - 10 - '0'
		}
		Mutant = Mutant<<4 | uint64(digit-'0')
	}
	replacements = pairs
}

// Pick is the probe of a constant.
func Pick[T any](id uint64, mutated, original T) T {
	if Mutant == id {
		return mutated
	}
	return original
}

// A Failure stands for an error of errors.New, in a package that may not import that.
type Failure string

func (f Failure) Error() string { return string(f) }

// A slow mutant waits so many nanoseconds. Only its first few turns do, since a loop would take for ever.
const (
	Delay     = 1e9
	MaxDelays = 3
)

var delays uint64

// Wait is the probe of a place that can be slow.
func Wait(id uint64) {
	if Mutant == id && add(&delays, 1) <= MaxDelays {
		sleep(Delay)
	}
}

// Replacing lets a hook cost little when no SQL is to be replaced.
func Replacing() bool { return replacements != "" }

// Replace returns what to send for a command.
func Replace(command string) string {
	for rest := replacements; rest != ""; {
		var from, to string
		from, rest = nextRecord(rest)
		if to, rest = nextRecord(rest); from == command {
			if l := recorder.ledger; l != nil {
				add(&l.Replaced, 1)
			}
			return to
		}
	}
	return command
}

func nextRecord(text string) (record, rest string) {
	if end := indexByte(text, Separator); end >= 0 {
		return text[:end], text[end+1:]
	}
	return text, ""
}
