package pattern

import (
	"math/big"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

var alphabet = NewTextAlphabet([]rune("ü"))

// run returns a plain node, with the first member of the set as its example.
func run(set Set, minCount, maxCount int) *Node {
	return &Node{Set: set, Min: minCount, Max: maxCount, Example: alphabet.Spell(append(set.Members(), 0)[0])}
}

// literal returns a sequence that matches exactly s.
func literal(s string) (nodes Sequence) {
	for _, symbol := range alphabet.Symbols(s) {
		nodes = append(nodes, run(SetOf(symbol), 1, 1))
	}
	return nodes
}

// number returns a node for the numbers from low to high. A negative high means no upper limit.
func number(low, high int64) *Node {
	n := &Number{Ranges: []Range{{big.NewInt(low), big.NewInt(high)}}}
	if high < 0 {
		n.Ranges[0].High = nil
	}
	return &Node{Number: n, Min: 1, Max: 1, Example: n.Spell(n.Ranges[0].Low)}
}

// drawSequence draws a random sequence with nodes of all kinds, whose options nest to about the given depth.
func drawSequence(t *rapid.T, depth int) (s Sequence) {
	sets := []Set{
		alphabet.All(), alphabet.All(), Digits, SetOf('a'), SetOf('-'), SetOf('a', '0'), SetOf(Invalid),
		SetOf(firstRune, ']'), alphabet.All().Difference(SetOf('a')), alphabet.All().Difference(SetOf(Other)), {},
	}
	countRanges := [][2]int{{0, Unlimited}, {0, Unlimited}, {1, 1}, {1, 1}, {0, 1}, {1, Unlimited}, {2, 3}}
	for range rapid.IntRange(0, 3).Draw(t, "nodes") {
		counts := rapid.SampledFrom(countRanges).Draw(t, "counts")
		n := run(rapid.SampledFrom(sets).Draw(t, "set"), counts[0], counts[1])
		kind := rapid.IntRange(0, 5).Draw(t, "kind")
		hasSymbols := !n.Set.isEmpty()
		needsOptions := !hasSymbols && n.Min > 0 // without options, the node would match nothing
		switch {
		case kind == 0:
			low := rapid.Int64Range(0, 120).Draw(t, "low")
			n = number(low, rapid.SampledFrom([]int64{-1, low, low + 7, low + 1900}).Draw(t, "high"))
			n.Number.Zeros = rapid.Bool().Draw(t, "zeros")
		case kind == 5 && hasSymbols && n.Min > 0:
			n.floatingText, n.floatingSymbols = "-a", []Symbol("-a")
		case kind == 4 && hasSymbols && n.Max == Unlimited:
			n.Avoid([]Symbol(rapid.SampledFrom([]string{"a0", "99a", "-a0"}).Draw(t, "word")))
		case kind < 3 && depth > 0, needsOptions:
			for range rapid.IntRange(1, 2).Draw(t, "options") {
				n.Options = append(n.Options, drawSequence(t, depth-1))
			}
		}
		s = append(s, n)
	}
	return s
}

// A condition, its simplified form and the regular expressions of both must match the same inputs.
func TestAllFormsAgree(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		c := Condition{drawSequence(t, 2), drawSequence(t, 1)}[:rapid.IntRange(1, 2).Draw(t, "ways")]
		simple := alphabet.Simplify(c)
		plain, simplified := regexp.MustCompile(alphabet.Regexp(c)), regexp.MustCompile(alphabet.Regexp(simple))
		sampler := Sampler{
			Alphabet:       alphabet,
			Random:         rand.New(rand.NewPCG(1, 1)),
			Classes:        []Set{Digits, SetOf('a')},
			Tokens:         []string{"a0"},
			MaxExtraPieces: 5,
		}
		pieces := rapid.SliceOfN(rapid.SampledFrom([]string{"a", "0", "1", "99", "-", "\n", "\xff", "ü", "世"}), 0, 6)
		for range 30 {
			sample := sampler.Sample(c[0])
			if !plain.MatchString(sample) {
				t.Fatalf("%s does not match its sample %q", plain, sample)
			}
			for _, input := range []string{sample, sample[:len(sample)/2], strings.Join(pieces.Draw(t, "input"), "")} {
				want, symbols := plain.MatchString(input), alphabet.Symbols(input)
				treesAgree := c.Matches(symbols) == want && simple.Matches(symbols) == want
				if !treesAgree || simplified.MatchString(input) != want {
					t.Fatalf("%s and %s: on %q, not all give %t", plain, simplified, input, want)
				}
			}
		}
	})
}

func TestNumberMatchesItsRange(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		low := rapid.Int64Range(0, 1<<40).Draw(t, "low")
		high := low + rapid.Int64Range(0, 1<<50).Draw(t, "size")
		n := number(low, high)
		n.Number.Width = rapid.SampledFrom([]int{0, 17}).Draw(t, "width")
		re := regexp.MustCompile(alphabet.Regexp(Condition{{n}}))
		for _, v := range []int64{max(0, low-1), low, high, high + 1, rapid.Int64Range(0, 2*high).Draw(t, "value")} {
			input := n.Number.Spell(big.NewInt(v))
			want := low <= v && v <= high
			if re.MatchString(input) != want || (Sequence{n}).Matches([]byte(input)) != want {
				t.Fatalf("%s on %s, want %t", re, input, want)
			}
		}
	})
}

func TestCountsAboveRegexpLimit(t *testing.T) {
	s := Sequence{Group(append(literal("a"), run(Digits, 0, 100)), 25, 25), run(SetOf('b'), 1500, 2600)}
	re := regexp.MustCompile(alphabet.Regexp(Condition{s}))
	for n, want := range map[int]bool{1499: false, 1500: true, 2600: true, 2601: false} {
		if re.MatchString(strings.Repeat("a1", 25)+strings.Repeat("b", n)) != want {
			t.Errorf("%s with %d: want %t", re, n, want)
		}
	}
}

// On these inputs, matching would take hours if it were quadratic.
func TestMatchingLongInputs(t *testing.T) {
	floated := alphabet.RunContaining("~", 32, "@")
	floated.Set, floated.Max = alphabet.All(), Unlimited
	for filler, n := range map[string]*Node{"7": number(1000, -1), "@": floated} {
		s := Sequence{run(alphabet.All(), 0, Unlimited), n, run(alphabet.All(), 0, Unlimited)}
		if !s.Matches([]byte(strings.Repeat(filler, 1<<20))) {
			t.Errorf("no match of %s", filler)
		}
	}
}

func TestDescribe(t *testing.T) {
	anything := func() *Node { return run(alphabet.All(), 0, Unlimited) }
	lines := run(SetOf('\n'), 0, Unlimited)
	lines.Options = []Sequence{{anything(), run(SetOf('\n'), 1, Unlimited)}}
	field := run(alphabet.All().Difference(SetOf(',')), 0, Unlimited)
	for _, test := range []struct {
		sequence Sequence
		want     string
	}{
		{Sequence{Gap()}, `is empty`},
		{
			append(literal("id="), run(Digits, 9, Unlimited), anything()),
			`starts with "id=", then 9 or more digits`,
		},
		{
			Sequence{anything(), run(SetOf(Invalid), 1, Unlimited), anything()},
			`contains a byte of invalid UTF-8`,
		},
		{
			Sequence{anything(), run(SetOf('n', 'N'), 1, 1), run(SetOf('o', 'O'), 1, 1), number(5, 10)},
			`ends with "no" in any case, then a number from 5 to 10`,
		},
		{
			Sequence{lines, literal("#")[0], anything()},
			`contains "#"; at the start or after "\n"`,
		},
		{
			Sequence{Group(append(literal(","), field), 0, 2)},
			`is up to 2 of (",", then any number of characters other than ",")`,
		},
	} {
		simple := alphabet.Simplify(Condition{test.sequence})
		if got := alphabet.Describe(simple[0]); got != test.want {
			t.Errorf("got %s, want %s", got, test.want)
		}
	}
}
