package explain

import "github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"

// Asking the oracle about every character at every node would take too many runs. So this file groups the
// characters into classes that the program is likely to treat alike, and asks about only two of each class.

// inputSymbols returns the symbols that an input can contain. An argument cannot contain a zero byte.
func (s *search) inputSymbols() pattern.Set {
	if s.oracle.config.Input.Channel == Argument {
		return s.alphabet.All().Difference(pattern.SetOf(0))
	}
	return s.alphabet.All()
}

// characterClasses partitions the input symbols into classes. Each character of separate gets a class of its own.
func (s *search) characterClasses(separate string) []pattern.Set {
	classes := []pattern.Set{s.inputSymbols()}
	splitBy := func(set pattern.Set) {
		for i, class := range classes {
			if inside := class.Intersect(set); inside != class && inside != (pattern.Set{}) {
				classes[i] = inside
				classes = append(classes, class.Difference(set))
			}
		}
	}
	// Each string has the first and the last character of a range that programs often test for.
	for _, bounds := range []string{"09", "af", "az", "AF", "AZ", "\v\f", " ~", "\x00\x7f"} {
		splitBy(pattern.SetRange(bounds[0], bounds[1]))
	}
	for _, symbol := range s.specialSymbols(separate) {
		splitBy(pattern.SetOf(symbol))
	}
	return classes
}

// specialSymbols returns the symbols of extra, and the symbols that the program may treat unlike any other.
func (s *search) specialSymbols(extra string) []pattern.Symbol {
	special := s.alphabet.Symbols("\x00\t\n\r \xff" + extra)
	if !s.oracle.isSlow() {
		alphanumeric := pattern.Digits.Union(pattern.Lower).Union(pattern.Upper)
		punctuation := pattern.SetRange('!', '~').Difference(alphanumeric)
		special = append(special, punctuation.Members()...)
	}
	for _, token := range s.hints.tokens {
		if symbols := s.alphabet.Symbols(token); len(symbols) == 1 {
			special = append(special, symbols[0])
		}
	}
	if !s.alphabet.Binary {
		beyondASCII := s.inputSymbols().Difference(pattern.SetRange(0, pattern.Invalid))
		return append(special, beyondASCII.Members()...)
	}
	for _, n := range s.hints.numbers {
		if n >= 0 && n < 256 {
			special = append(special, pattern.Symbol(n))
		}
	}
	return special
}

// A characterTest reports for each of some characters whether it has a property. It usually runs the program.
type characterTest func(characters []string) []bool

// acceptedSymbols returns the candidates that a test accepts. It tests the first and the last member of each
// character class, and halves the class if their answers differ. Each character of separate is tested by itself.
func (s *search) acceptedSymbols(candidates pattern.Set, separate string, test characterTest) (accepted pattern.Set) {
	var undecided [][]pattern.Symbol
	for _, class := range s.characterClasses(separate) {
		if members := class.Intersect(candidates).Members(); members != nil {
			undecided = append(undecided, members)
		}
	}
	for len(undecided) > 0 {
		var ends []string
		for _, members := range undecided {
			spellings := s.alphabet.Spellings(members[len(members)-1])
			ends = append(ends, s.alphabet.Spell(members[0]), spellings[len(spellings)-1])
		}
		answers := test(ends)
		var halves [][]pattern.Symbol
		for i, members := range undecided {
			first, last := answers[2*i], answers[2*i+1]
			if first && last {
				accepted = accepted.Union(pattern.SetOf(members...))
			} else if first != last && len(members) > 1 {
				halves = append(halves, members[:len(members)/2], members[len(members)/2:])
			}
		}
		undecided = halves
	}
	// A large set is described by what it lacks, and a symbol that no input can contain is not worth a mention.
	if accepted.Len() > s.inputSymbols().Len()/2 {
		accepted = accepted.Union(s.alphabet.All().Difference(s.inputSymbols()))
	}
	return accepted
}
