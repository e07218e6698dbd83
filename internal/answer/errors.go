package answer

import (
	"cmp"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// An error is recorded at each call in scope that returns it, under one identity. This
// file goes back along those entries to its birth: the first such call, or the line that has made or chosen it.

// failuresBefore returns the entries of errors and panics up to a moment that accept is true of, the oldest first.
func (ix *index) failuresBefore(moment *entry, accept func(*entry) bool) (failures []*entry) {
	for _, kind := range []record.Kind{record.Error, record.Panic} {
		for _, e := range before(ix.byKind[kind], moment) {
			if e.Process == moment.Process && accept(e) {
				failures = append(failures, e)
			}
		}
	}
	slices.SortFunc(failures, func(a, b *entry) int { return cmp.Compare(a.Sequence, b.Sequence) })
	return failures
}

// earliestBirth is like birthOf, but also considers the errors that had the same text just before. An error
// that only wraps another has the text of that error, and the inner one was born first.
func (ix *index) earliestBirth(e *entry, p *passage) (earliest *entry) {
	const maxWrappers, maxDistance = 8, 32
	if e.Kind != record.ErrorText {
		return ix.birthOf(e)
	}
	entries := before(p.entries, e)
	for _, other := range slices.Backward(entries[max(0, len(entries)-maxWrappers):]) {
		if !other.SameGoroutine(e) || e.Sequence-other.Sequence > maxDistance {
			continue
		}
		birth := ix.birthOf(other)
		// An earlier error of the same type is not wrapped, but is an earlier failure of the same kind.
		if birth != nil && (earliest == nil || birth.Sequence < earliest.Sequence && birth.Name != earliest.Name) {
			earliest = birth
		}
	}
	return earliest
}

// birthOf returns the birth of the error of an entry, which has the error or its text. It
// returns nil if the error has never been in scope.
func (ix *index) birthOf(e *entry) *entry {
	history := ix.failuresBefore(e, func(other *entry) bool {
		return other.Detail == e.Detail && (e.Kind != record.ErrorText || mayHaveText(other, e.Text))
	})
	current := latestBefore(history, e)
	if current == nil {
		return nil
	}
	// An error with other strings only has the same address as this one.
	history = slices.DeleteFunc(before(history, current), func(other *entry) bool { return other.Text != current.Text })
	first := history[0]
	isShared := ix.isSentinel(first)
	// A library cannot know a sentinel that is declared in scope. So a call that returns it only passes it on.
	isOwnSentinel := isInitialiser(ix.Stack(first))
	for len(history) > 1 {
		history = history[:len(history)-1]
		previous := latestBefore(history, current)
		// A fresh error is one object, so each earlier entry is a step of its way, back to the line that first had it.
		isFreshAndPassed := !isShared && (current.ID != first.ID || current.Kind != first.Kind)
		// The first entry of the program's own sentinel is its declaration, which is no birth.
		where := ix.errorSite(current)
		isOwnAndPassed := isOwnSentinel && where != nil && isCall(where) && previous != first
		if !isFreshAndPassed && !isOwnAndPassed && !ix.leadsTo(previous, current) {
			break
		}
		current = previous
		history = before(history, current)
	}
	if inner := ix.wrappedBy(current); inner != nil {
		return cmp.Or(ix.birthOf(inner), current)
	}
	return current
}

// wrappedBy returns an entry of the error that the error born at an entry wraps, if it adds no string of its own to that.
func (ix *index) wrappedBy(birth *entry) *entry {
	earlier := before(ix.byKind[record.Error], birth)
	if birth.Kind != record.Error || birth.Text == "" {
		return nil
	}
	inner := latestBefore(earlier[:len(earlier)-1], birth)
	if inner == nil || !inner.SameGoroutine(birth) || inner.Text != birth.Text || inner.Name == birth.Name {
		return nil
	}
	return inner
}

// plainError is the type of the errors of errors.New.
const plainError = "*errors.errorString"

// mayHaveText reports whether a text can be that of an error, given the strings in the error. It
// tells the error from an earlier one at the same address. The text of the program's own type may be anything.
func mayHaveText(failure *entry, text string) bool {
	pkg, _, _ := strings.Cut(strings.TrimPrefix(failure.Name, "*"), ".")
	if !slices.Contains([]string{"errors", "fmt", "fs", "os"}, pkg) {
		return true
	}
	longest := slices.MaxFunc(strings.Split(failure.Text, "\x00"), func(a, b string) int { return len(a) - len(b) })
	return strings.Contains(text, longest)
}

// isSentinel reports whether an error may be returned for unrelated reasons at different times, given its first entry.
func (ix *index) isSentinel(first *entry) bool {
	s := ix.errorSite(first)
	if s == nil || first.Text == "" || isInitialiser(ix.Stack(first)) {
		return true
	}
	// A library's errors.New may have run at start-up. Its other errors with strings are nearly always fresh.
	isPlain := first.Name == plainError || !strings.HasPrefix(first.Name, "*")
	isLiteral := !isCall(s) && strings.Contains(s.Expr, "{")
	isMadeHere := isLiteral || strings.HasPrefix(s.Expr, "errors.New(") || strings.HasPrefix(s.Expr, "fmt.Errorf(")
	return (isPlain || !isCall(s)) && !isMadeHere
}

// leadsTo reports whether the error of one entry has been passed on to a later entry with the same error.
func (ix *index) leadsTo(earlier, later *entry) bool {
	if later.Kind == record.Panic {
		// The runtime's own errors are born where they panic. The line that panics with another error only passes it on.
		return earlier.Kind == record.Error && earlier.SameGoroutine(later) && !strings.HasPrefix(later.Name, "runtime.")
	}
	call := ix.errorSite(later)
	if call == nil {
		return false
	}
	if !earlier.SameGoroutine(later) {
		return strings.HasSuffix(call.Expr, ".Wait()") // as of an errgroup
	}
	stack := ix.Stack(earlier)
	isDuringCall := func(f match.Frame) bool { return f.File == call.File && call.Line <= f.Line && f.Line <= call.EndLine }
	if len(stack) > 1 && slices.ContainsFunc(stack[1:], isDuringCall) {
		return true
	}
	inner := ix.errorSite(earlier)
	return inner != nil && inner != call && call.Contains(inner) // an argument of the call
}

// errorSite returns the site of an entry of the kind [record.Error], or nil.
func (ix *index) errorSite(e *entry) *site.Site {
	if e.Kind != record.Error {
		return nil
	}
	return ix.Program(e).Table.ErrorSite(site.ID(e.ID))
}

// isCall reports whether an error site is a call. The source of a long call is cut short, but has its opening.
func isCall(s *site.Site) bool {
	i := strings.IndexAny(s.Expr, "({")
	return i >= 0 && s.Expr[i] == '('
}

// isInitialiser reports whether a stack is that of the initialiser of a package's variable.
func isInitialiser(stack []match.Frame) bool {
	return len(stack) > 0 && strings.HasSuffix(stack[0].Function, ".init")
}

// errorMethodOf returns the name of the type whose Error method has made an entry, without its package, or "".
func (ix *index) errorMethodOf(e *entry) string {
	const maxDepth = 6
	stack := ix.Stack(e)
	for _, frame := range stack[:min(len(stack), maxDepth)] {
		if receiver, ok := strings.CutSuffix(frame.Function, ".Error"); ok {
			return bareTypeName(receiver)
		}
	}
	return ""
}

// bareTypeName returns "T" for "*a.T", "b/a.(*T)" and "a.T[c.D]".
func bareTypeName(name string) string {
	name, _, _ = strings.Cut(name, "[")
	return strings.Trim(name[strings.LastIndexByte(name, '.')+1:], "(*)")
}

// birthByMethod returns the birth of the error whose Error method has made an entry, or nil. It goes
// by the error's type, for a library that asks for the text where no hook can see which error it asks.
func (ix *index) birthByMethod(e *entry) *entry {
	typeName := ix.errorMethodOf(e)
	if typeName == "" {
		return nil
	}
	latest := latestBefore(ix.failuresBefore(e, func(other *entry) bool { return bareTypeName(other.Name) == typeName }), e)
	if latest == nil {
		return nil
	}
	return ix.birthOf(latest)
}
