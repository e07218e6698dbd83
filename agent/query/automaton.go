package query

// This file translates a program of package regexp/syntax into the matcher's automaton, with one step for each
// instruction. The two differ in that the automaton has a fixed size, no pointers and no capturing groups.

import (
	"errors"
	"fmt"
	"regexp/syntax"
	"slices"
	"unicode"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/agent/matcher"
)

var errTooLarge = errors.New("it is too large; use fewer or smaller repetitions and classes")

// A builder fills in the automaton of a matcher.
type builder struct {
	m *matcher.Matcher
	// classes holds the classes that m has so far, by their ranges. A counted
	// repetition uses one class many times, and its steps share the class's ranges.
	classes map[string]matcher.Class
	// tooManyRanges says that some class has not fitted into m.Ranges.
	tooManyRanges bool
}

// buildMatcher fills in m, which must be empty, for the simplified pattern re.
func buildMatcher(m *matcher.Matcher, re *syntax.Regexp, wholeWord bool) error {
	prog, err := syntax.Compile(re)
	if err != nil {
		return err
	}
	if len(prog.Inst) > matcher.MaxSteps {
		return errTooLarge
	}
	b := builder{m: m, classes: make(map[string]matcher.Class)}
	for i, inst := range prog.Inst {
		m.Steps[i] = b.step(inst)
	}
	m.NumSteps = uint32(len(prog.Inst))
	m.Start = uint32(prog.Start)
	if wholeWord {
		m.WholeWord = true
		m.Word = b.wordClass()
	}
	if b.tooManyRanges {
		return errTooLarge
	}
	m.MinLen = uint32(minRunes(re))                       // each rune has at least one byte
	literalLen := copy(m.Literal[:], requiredLiteral(re)) // if the literal is cut, its start is still required
	m.LiteralLen = uint32(literalLen)
	b.markStartBytes(uint16(prog.Start), make([]bool, len(prog.Inst)))
	return nil
}

// wordClass returns the class of the runes that must not stand next to a whole word.
func (b *builder) wordClass() matcher.Class {
	word, _ := syntax.Parse("["+wordRunes+"]", syntax.Perl) // the pattern is a valid constant
	return b.class(word.Rune)
}

// step translates one instruction.
func (b *builder) step(inst syntax.Inst) matcher.Step {
	next := uint16(inst.Out)
	switch inst.Op {
	case syntax.InstMatch:
		return matcher.Step{Op: matcher.Accept}
	case syntax.InstAlt, syntax.InstAltMatch:
		return matcher.Step{Op: matcher.Fork, Next: next, Arg: uint16(inst.Arg)}
	case syntax.InstEmptyWidth:
		return matcher.Step{Op: matcher.Assert, Next: next, Arg: uint16(inst.Arg)}
	case syntax.InstCapture, syntax.InstNop:
		return matcher.Step{Op: matcher.Assert, Next: next} // an assertion of no conditions always holds
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		ranges := inst.Rune
		if len(inst.Rune) == 1 {
			ranges = literalRanges(inst.Rune[0], syntax.Flags(inst.Arg))
		}
		return matcher.Step{Op: matcher.Consume, Next: next, Class: b.class(ranges)}
	default:
		return matcher.Step{Op: matcher.Fail}
	}
}

// runeRanges is a set of runes in the form that package regexp/syntax
// uses: the lowest and the highest rune of each range, in ascending order.
type runeRanges = []rune

// literalRanges returns the runes that one rune of a literal matches. Those are the rune
// itself and, if the flags say to ignore case, its other cases. Each is a range of its own.
func literalRanges(r rune, flags syntax.Flags) runeRanges {
	ranges := runeRanges{r, r}
	if flags&syntax.FoldCase != 0 {
		for other := unicode.SimpleFold(r); other != r; other = unicode.SimpleFold(other) {
			ranges = append(ranges, other, other)
		}
	}
	slices.Sort(ranges)
	return ranges
}

// class returns the class of some runes. If the class is new, it adds the ranges that reach beyond ASCII to b.m.
func (b *builder) class(ranges runeRanges) matcher.Class {
	key := fmt.Sprint(ranges)
	if c, ok := b.classes[key]; ok {
		return c
	}
	c := matcher.Class{From: b.m.NumRanges}
	for bounds := range slices.Chunk(ranges, 2) {
		lo, hi := bounds[0], bounds[1]
		for r := lo; r <= min(hi, unicode.MaxASCII); r++ {
			c.ASCII[r/64] |= 1 << (r % 64)
		}
		if hi <= unicode.MaxASCII {
			continue
		}
		if b.m.NumRanges == matcher.MaxRanges {
			b.tooManyRanges = true
			break
		}
		b.m.Ranges[b.m.NumRanges] = matcher.Range{Lo: lo, Hi: hi}
		b.m.NumRanges++
	}
	c.To = b.m.NumRanges
	b.classes[key] = c
	return c
}

// markStartBytes adds to b.m.CanStart the bytes that the automaton can consume first when it is at the step id.
// If the automaton can accept without consuming anything, a match can start at any byte. The bytes above ASCII
// are marked either all or not at all, so the matcher never starts in the middle of a rune.
func (b *builder) markStartBytes(id uint16, visited []bool) {
	if visited[id] {
		return
	}
	visited[id] = true
	switch step := b.m.Steps[id]; step.Op {
	case matcher.Fork:
		b.markStartBytes(step.Next, visited)
		b.markStartBytes(step.Arg, visited)
	case matcher.Assert:
		b.markStartBytes(step.Next, visited)
	case matcher.Accept, matcher.Consume:
		for c := range b.m.CanStart {
			if step.Op == matcher.Accept || mayConsume(step, c) {
				b.m.CanStart[c] = true
			}
		}
	}
}

// mayConsume reports whether the byte c may be a part of a rune that a step consumes.
// If the step consumes any rune beyond ASCII, it is true for every byte beyond ASCII.
func mayConsume(step matcher.Step, c int) bool {
	if c < utf8.RuneSelf {
		return step.Class.ASCII[c/64]&(1<<(c%64)) != 0
	}
	return step.Class.From < step.Class.To
}

// consumableBytes returns the set of the bytes that some step of m's automaton may consume.
func consumableBytes(m *matcher.Matcher) (set [256]bool) {
	for c := range set {
		set[c] = slices.ContainsFunc(m.Steps[:m.NumSteps], func(step matcher.Step) bool { return mayConsume(step, c) })
	}
	return set
}

// requiredLiteral returns the longest literal in re that every match contains byte for byte, or "".
func requiredLiteral(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(re.Rune, lacksOwnEncoding) {
			return string(re.Rune)
		}
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			if literal := requiredLiteral(sub); len(literal) > len(longest) {
				longest = literal
			}
		}
	}
	return longest
}

// lacksOwnEncoding reports whether a search for the bytes of string(r) would differ from a search for the rune r.
// [utf8.RuneError] also matches any byte that is not valid UTF-8, and a surrogate matches nothing.
func lacksOwnEncoding(r rune) bool { return r == utf8.RuneError || !utf8.ValidRune(r) }
