package explain

import (
	"math/big"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/explain/internal/pattern"
)

// These tests cover the parts of the search that need no program.

func TestParseMakesOneNodeForEachNumberAndRepetition(t *testing.T) {
	s := newSearch(newIdleOracle(t, Stdin), "")
	for seed, wantNodes := range map[string]int{"": 0, "abc": 3, "id=8080": 4, "~~~": 3, "~~~~": 1, "a,a,a,a,!": 2} {
		alt := s.parse(s.alphabet.Split(seed), digitsAsNumbers)
		if nodes := len(alt) / 2; nodes != wantNodes { // every other node is a gap
			t.Errorf("%q has %d nodes, want %d", seed, nodes, wantNodes)
		}
		if alt.Example() != seed || !s.matches(alt, seed) || s.matches(alt, seed+"~") {
			t.Errorf("%q is parsed as %s", seed, s.alphabet.Regexp(pattern.Condition{alt}))
		}
	}
}

func TestCharacterClassesPartitionTheInputSymbols(t *testing.T) {
	for _, channel := range []Channel{Stdin, Argument} {
		s := newSearch(newIdleOracle(t, channel), "")
		var union pattern.Set
		for _, class := range s.characterClasses("k") {
			if class.Len() == 0 || union.Intersect(class).Len() > 0 || class.Has('k') && class.Len() > 1 {
				t.Errorf("%s: the class %q is empty, overlaps another, or does not keep k apart", channel, class.Members())
			}
			union = union.Union(class)
		}
		if union != s.inputSymbols() || union.Has(0) != (channel == Stdin) {
			t.Errorf("%s: the classes have the symbols %q", channel, union.Members())
		}
	}
}

func TestAcceptedSymbolsFindsABoundWithinAClass(t *testing.T) {
	s := newSearch(newIdleOracle(t, Stdin), "")
	isOctal := forEach(func(character string) bool { return "0" <= character && character <= "7" })
	if got := s.acceptedSymbols(s.inputSymbols(), "", isOctal); got != pattern.SetRange('0', '7') {
		t.Errorf("got %q, want the octal digits", got.Members())
	}
}

func TestBisectValuesFindsBothEndsOfARange(t *testing.T) {
	fails := func(value *big.Int) bool { return 1024 <= value.Int64() && value.Int64() <= 49151 }
	for passing, want := range map[int64]int64{0: 1024, 1 << 40: 49151} {
		if got := bisectValues(big.NewInt(8080), big.NewInt(passing), fails); got.Int64() != want {
			t.Errorf("towards %d, got %v, want %d", passing, got, want)
		}
	}
}
