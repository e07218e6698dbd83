package explain

import (
	"regexp"
	"strings"
	"testing"
)

// forEach turns a test of one text into a test of several.
func forEach(test func(string) bool) func([]string) []bool {
	return func(texts []string) (answers []bool) {
		for _, text := range texts {
			answers = append(answers, test(text))
		}
		return answers
	}
}

func TestShrinkFindsSmallestInputAndSeed(t *testing.T) {
	for _, test := range []struct {
		name           string
		interesting    string // a regular expression
		input          string
		smallest, seed string
	}{
		{"removes lines, words and characters", `!`, "one\ntwo three!four\nfive\n", "!", "!"},
		{"fills digits with zeros", `^id=\d{3}`, "id=481&user=ann", "id=481", "id=000"},
		{"gives each class its filler", `^.[a-z][a-f]\d$`, "Qkc7", "Qkc7", "~xa0"},
		{"removes brackets in pairs", `^(\(\(a\)\)|\(a\)|a)$`, "((a))", "a", "a"},
		{"keeps a length", `^.{150}`, strings.Repeat("z", 400), strings.Repeat("z", 150), strings.Repeat("~", 150)},
	} {
		t.Run(test.name, func(t *testing.T) {
			interesting := forEach(regexp.MustCompile(test.interesting).MatchString)
			smallest, seed := newIdleOracle(t, Stdin).shrinkWhile(test.input, interesting)
			if smallest != test.smallest || seed != test.seed {
				t.Errorf("got %q and the seed %q, want %q and %q", smallest, seed, test.smallest, test.seed)
			}
		})
	}
}
