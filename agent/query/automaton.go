package query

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

// A builder translates a regexp/syntax program into a matcher's automaton.
type builder struct {
	m       *matcher.Matcher
	classes map[string]matcher.Class // a repetition uses one class many times
	full    bool
}

// build fills m with the automaton of re, which must be simplified, and with
// the facts that spare most values from it.
func build(m *matcher.Matcher, re *syntax.Regexp, wholeWord bool) error {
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
	m.Start, m.NumSteps = uint32(prog.Start), uint32(len(prog.Inst))
	if wholeWord {
		word, err := syntax.Parse("["+wordRunes+"]", syntax.Perl)
		if err != nil {
			return err
		}
		m.WholeWord, m.Word = true, b.class(word.Rune)
	}
	if b.full {
		return errTooLarge
	}
	m.MinLen = uint32(minRunes(re))
	m.LiteralLen = uint32(copy(m.Literal[:], requiredLiteral(re)))
	b.markStarts(uint16(prog.Start), make([]bool, len(prog.Inst)))
	return nil
}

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
		return matcher.Step{Op: matcher.Assert, Next: next}
	case syntax.InstRune, syntax.InstRune1, syntax.InstRuneAny, syntax.InstRuneAnyNotNL:
		return matcher.Step{Op: matcher.Consume, Next: next, Class: b.class(runePairs(inst))}
	default:
		return matcher.Step{Op: matcher.Fail}
	}
}

// runePairs returns the runes that inst consumes, as sorted pairs of bounds.
func runePairs(inst syntax.Inst) []rune {
	if len(inst.Rune) != 1 {
		return inst.Rune
	}
	first := inst.Rune[0]
	pairs := []rune{first, first}
	if syntax.Flags(inst.Arg)&syntax.FoldCase != 0 {
		for r := unicode.SimpleFold(first); r != first; r = unicode.SimpleFold(r) {
			pairs = append(pairs, r, r)
		}
	}
	slices.Sort(pairs)
	return pairs
}

func (b *builder) class(pairs []rune) matcher.Class {
	key := fmt.Sprint(pairs)
	if c, ok := b.classes[key]; ok {
		return c
	}
	c := matcher.Class{From: b.m.NumRanges}
	for pair := range slices.Chunk(pairs, 2) {
		lo, hi := pair[0], pair[1]
		for r := lo; r <= min(hi, unicode.MaxASCII); r++ {
			c.ASCII[r/64] |= 1 << (r % 64)
		}
		if hi <= unicode.MaxASCII {
			continue
		}
		if b.m.NumRanges == matcher.MaxRanges {
			b.full = true
			break
		}
		b.m.Ranges[b.m.NumRanges] = matcher.Range{Lo: lo, Hi: hi}
		b.m.NumRanges++
	}
	c.To = b.m.NumRanges
	b.classes[key] = c
	return c
}

// markStarts marks the bytes that the automaton can consume first from step id.
// The bytes above ASCII are marked all or none, so skipping never stops inside
// a rune.
func (b *builder) markStarts(id uint16, seen []bool) {
	if seen[id] {
		return
	}
	seen[id] = true
	switch step := b.m.Steps[id]; step.Op {
	case matcher.Fork:
		b.markStarts(step.Next, seen)
		b.markStarts(step.Arg, seen)
	case matcher.Assert:
		b.markStarts(step.Next, seen)
	case matcher.Accept, matcher.Consume:
		for c := range b.m.CanStart {
			b.m.CanStart[c] = b.m.CanStart[c] || consumes(step, c) || step.Op == matcher.Accept
		}
	}
}

// consumes reports whether a byte may be part of a rune that a step consumes.
func consumes(step matcher.Step, c int) bool {
	if c < utf8.RuneSelf {
		return step.Class.ASCII[c/64]&(1<<(c%64)) != 0
	}
	return step.Class.From < step.Class.To
}

// consumed returns the bytes that any step of an automaton may consume.
func consumed(m *matcher.Matcher) (inside [256]bool) {
	for c := range inside {
		inside[c] = slices.ContainsFunc(m.Steps[:m.NumSteps], func(step matcher.Step) bool { return consumes(step, c) })
	}
	return inside
}

// requiredLiteral returns a text that every match of re contains.
func requiredLiteral(re *syntax.Regexp) (longest string) {
	switch re.Op {
	case syntax.OpLiteral:
		if re.Flags&syntax.FoldCase == 0 && !slices.ContainsFunc(re.Rune, func(r rune) bool { return !exact(r) }) {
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

// exact reports whether r matches only its own encoding. RuneError also matches any invalid byte, and a surrogate nothing.
func exact(r rune) bool { return r != utf8.RuneError && utf8.ValidRune(r) }

// minRunes returns the length of the shortest match of re.
func minRunes(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune)
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return 1
	case syntax.OpCapture, syntax.OpPlus, syntax.OpConcat:
		for _, sub := range re.Sub {
			n += minRunes(sub)
		}
	case syntax.OpAlternate:
		n = minRunes(re.Sub[0])
		for _, sub := range re.Sub[1:] {
			n = min(n, minRunes(sub))
		}
	}
	return n
}

// loopBytes is how much of a repetition is followed from one piece of a stream into the next.
const loopBytes = 256

// maxBytes returns the length of the longest match of re, which must be simplified.
func maxBytes(re *syntax.Regexp) (n int) {
	switch re.Op {
	case syntax.OpLiteral:
		return len(re.Rune) * utf8.UTFMax // another case of a letter may be longer
	case syntax.OpCharClass, syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		return utf8.UTFMax
	case syntax.OpStar, syntax.OpPlus:
		return max(loopBytes, maxBytes(re.Sub[0]))
	}
	for _, sub := range re.Sub {
		if re.Op == syntax.OpConcat {
			n += maxBytes(sub)
		} else {
			n = max(n, maxBytes(sub))
		}
	}
	return n
}

// longest is like maxBytes, but is zero for a pattern that has a loop.
func longest(re *syntax.Regexp) int {
	var loops func(*syntax.Regexp) bool
	loops = func(re *syntax.Regexp) bool {
		return re.Op == syntax.OpStar || re.Op == syntax.OpPlus || slices.ContainsFunc(re.Sub, loops)
	}
	if loops(re) {
		return 0
	}
	return maxBytes(re)
}
