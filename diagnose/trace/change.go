package trace

import (
	"fmt"
	"strconv"
	"strings"
	"unicode/utf8"
)

// describeChanges says of each step's value how it differs from an earlier one.
func describeChanges(steps []*Step) {
	type value struct {
		text   string
		length int
	}
	first := make(map[value]int) // the index of the first step with each
	var previous value
	for i, s := range steps {
		v := value{s.Exact(), s.Length}
		same, known := first[v]
		switch {
		case i == 0:
			s.Change = ""
		case v == previous:
			s.Change = "unchanged"
		case known:
			s.Change = fmt.Sprint("as at step ", same+1)
		default:
			s.Change = difference(steps[i-1], s)
		}
		if previous = v; !known {
			first[v] = i
		}
	}
}

// difference lines two values up at the text, and names what is lost and gained around it.
func difference(from, to *Step) string {
	a, b := from.Exact(), to.Exact()
	if len(a) < from.Length || len(b) < to.Length {
		return fmt.Sprintf("%d bytes long, where the one before was %d", to.Length, from.Length)
	}
	var changes []string
	if was, is := a[from.Start:from.End], b[to.Start:to.End]; was != is {
		changes = append(changes, brief(was)+" became "+brief(is))
	}
	lost, gained := trimCommon(a[:from.Start], b[:to.Start], utf8.DecodeLastRuneInString, strings.CutSuffix)
	changes = appendChange(changes, lost, gained, "before")
	lost, gained = trimCommon(a[from.End:], b[to.End:], utf8.DecodeRuneInString, strings.CutPrefix)
	return strings.Join(appendChange(changes, lost, gained, "after"), ", ")
}

// trimCommon takes away the runes that two texts share at one end.
func trimCommon(a, b string, next func(string) (rune, int), cut func(s, piece string) (string, bool)) (string, string) {
	for {
		r, _ := next(a)
		restA, inA := cut(a, string(r))
		restB, inB := cut(b, string(r))
		if !inA || !inB {
			return a, b
		}
		a, b = restA, restB
	}
}

func appendChange(changes []string, lost, gained, side string) []string {
	switch {
	case lost != "" && gained != "":
		return append(changes, fmt.Sprintf("%s for %s %s it", brief(gained), brief(lost), side))
	case lost != "":
		return append(changes, fmt.Sprintf("lost %s %s it", brief(lost), side))
	case gained != "":
		return append(changes, fmt.Sprintf("gained %s %s it", brief(gained), side))
	}
	return changes
}

// brief returns a Go literal for a short text, and the length of a long one.
func brief(text string) string {
	if len(text) > 32 {
		return fmt.Sprint(len(text), " bytes")
	}
	return strconv.Quote(text)
}
