package explain_test

import (
	"flag"
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/explain"
	"github.com/rtsearch/rtsearch/diagnose/explain/testdata/subjects"
)

var (
	all  = flag.Bool("all", false, "explain all subjects, and not just a sample")
	seed = flag.Int64("seed", 1, "the seed of explain")
)

// A grammar makes inputs with no regard to explain's own. Each part is a text, or a function that returns one.
type grammar func(r *rand.Rand) string

func expand(r *rand.Rand, part any) string {
	if g, ok := part.(grammar); ok {
		return g(r)
	}
	return part.(string)
}

func seq(parts ...any) grammar {
	return func(r *rand.Rand) (s string) {
		for _, part := range parts {
			s += expand(r, part)
		}
		return s
	}
}

func oneOf(parts ...any) grammar {
	return func(r *rand.Rand) string { return expand(r, parts[r.IntN(len(parts))]) }
}

func upTo(n int, part any) grammar {
	return func(r *rand.Rand) string {
		var b strings.Builder
		for range r.IntN(n + 1) {
			b.WriteString(expand(r, part))
		}
		return b.String()
	}
}

func char(among string) grammar {
	return func(r *rand.Rand) string { return string([]rune(among)[r.IntN(len([]rune(among)))]) }
}

func below(n int) grammar { return func(r *rand.Rand) string { return fmt.Sprint(r.IntN(n)) } }

var (
	digit     = char("0123456789")
	letter    = char("abcdefghijklmnopqrstuvwxyzABCXYZ")
	printable = grammar(func(r *rand.Rand) string { return string(rune(' ' + r.IntN(95))) })
	anyByte   = grammar(func(r *rand.Rand) string { return string([]byte{byte(r.IntN(256))}) })
	word      = seq(letter, upTo(6, letter))
	noise     = upTo(12, oneOf(letter, letter, digit, printable, " "))
	ending    = oneOf("", "", "\n")
)

var known = []struct {
	name, input string
	inputs      grammar
	sampled     bool
}{
	{"digits", "id=4815162342108&user=ann&lang=en\n", seq(oneOf("id=", "id=", "id=", "ID=", "id", " id=", word), upTo(16, digit), oneOf("", noise), ending), false},
	{"long", strings.Repeat("The quick brown fox jumps over the lazy dog.\n", 50), upTo(3000, oneOf(printable, letter, "\n")), false},
	{"value", "# user\nage=31\nname=Wolfeschlegelsteinhausen Sr.\ncity=Bonn\n", upTo(4, seq(oneOf("name", "name", "names", "nick name", word), oneOf("=", "=", ":"), noise, noise, "\n")), true},
	{"prefix", "  DROP TABLE orders; -- cleanup\n", seq(upTo(2, char(" \t\n")), oneOf("drop", "DROP", "Drop", "dRoP", "select", "dro", word), oneOf(" ", " ", "\t", ""), noise, ending), false},
	{"suffix", `C:\Users\ann\Documents\`, seq(upTo(4, oneOf(noise, `\`, `\\`)), upTo(3, `\`)), false},
	{"short", "#fa0", seq(oneOf("#", "#", ""), upTo(9, oneOf(digit, letter, printable))), false},
	{"few", "1024,kettle,49.90\n", seq(noise, upTo(5, seq(",", noise)), ending), false},
	{"many", "a;b;c|d;e;f|g;h\n", seq(noise, upTo(8, seq(char(";;|,"), noise)), ending), false},
	{"quote", `say "hello" to "the world`, upTo(10, oneOf(word, " ", `"`, noise)), false},
	{"range", "port=8080\n", seq(oneOf("port=", "port=", "port=", "Port=", " port=", "port"), oneOf("", "", "", "", "-", "+", "0"), oneOf(below(2000), below(70000), below(1e7), noise), ending), true},
	{"index", "365", seq(oneOf("", "", "", "-", "+"), oneOf(below(15), below(100), below(1e9), noise)), false},
	{"zero", "1440/0", seq(oneOf(below(10), below(1e5), below(1e10), word), oneOf("/", "/", "/", ":"), oneOf("0", "00", below(20), "")), false},
	{"depth", `{"a": [1, [2, [[3], [[[[4, 5]]]]]]], "b": []}`, upTo(30, oneOf("[", "[", "[", "]", "]", digit, ", ", word)), true},
	{"unopened", "(a + b) * (c - d)) / 2\n", upTo(14, oneOf("(", ")", word, " + ", digit)), false},
	{"utf8", "caf\xe9 cr\xe8me, 3.50\n", upTo(5, oneOf(noise, char("éñ世界😀"), word, anyByte)), false},
	{"causes", "PUT /images/2031/portrait-large.png\n", seq(oneOf("PUT ", "PUT ", "GET ", "put ", ""), upTo(7, oneOf("/", word, word, ".", "../", "./")), ending), true},
	{"both", "Transfer-Encoding: gzip, chunked\r\n", upTo(6, oneOf("gzip", "chunked", "chunk", "zip", ", ", noise)), false},
	{"percent", "/search?q=100%25+sure%2", seq(upTo(5, oneOf(word, "%20", "/", "%")), upTo(2, oneOf(digit, "%", letter))), false},
	{"command", "set  colour\n", seq(upTo(1, " "), oneOf("get", "set", "set", "quit", word), upTo(3, seq(char("  \t"), oneOf(word, below(100)))), ending), false},
	{"header", "Host: example.test\nAccept: */*\nbroken line\nDate: today\n\nbody", upTo(5, seq(oneOf(seq(word, ": ", noise), seq(word, ":", word), noise, ""), "\n")), false},
	{"date", "2031-14-09", seq(digit, digit, digit, oneOf(digit, digit, digit, ""), "-", oneOf("0", "1", digit), digit, oneOf("-", "-", "-", "/"), digit, digit), false},
	{"total", "a.very.long.name.indeed@mail.department.example.test", seq(noise, noise, noise, oneOf("@", "@", "."), noise, noise, noise), false},
	{"section", "# config\nhost = db\n[main\nuser = ann\n", upTo(5, seq(oneOf(seq(word, " = ", noise), seq("[", word, "]"), seq("[", word), seq("# ", noise), word, ""), "\n")), false},
	{"query", "item=kettle&qty=400&gift=1", seq(oneOf("", "qty=3&"), upTo(4, seq(oneOf("qty", "qty", word), "=", oneOf(below(300), below(1e5), word), "&")), oneOf("", "qty=999")), false},
	{"keyword", "<p>Only <b>3 left</p>\n", upTo(7, oneOf("<b>", "<b>", "</b>", "<i>", "</i>", noise)), false},
	{"guard", "100% cotton", upTo(20, oneOf(noise, word, word, "%")), false},
	{"binary", "\x89IMG\xf3\x10\x00\x00\x01 pixels", seq(oneOf("\x89IMG", "\x89IMG", "\x88IMG", "IMG"), upTo(8, anyByte)), false},
}

func panics(f func(string), input string) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	f(input)
	return false
}

// holds applies a report's pattern as the manual says.
func holds(report *explain.Report) func(input string) bool {
	re := regexp.MustCompile(report.Pattern)
	return func(input string) bool {
		if report.MaxLength > 0 && len(input) > report.MaxLength {
			return false
		} else if report.Binary {
			var runes []rune
			for _, b := range []byte(input) {
				runes = append(runes, rune(b))
			}
			input = string(runes)
		}
		return re.MatchString(input)
	}
}

// TestSubjects prints the table of docs/figures.md.
func TestSubjects(t *testing.T) {
	var recalls []float64
	var sum float64
	for _, subject := range known {
		if !subject.sampled && !*all {
			continue
		}
		t.Run(subject.name, func(t *testing.T) {
			report, f := explainSubject(t, subject.name, subject.input), subjects.All[subject.name]
			if report.Pattern == "" || !panics(f, report.Smallest) || len(report.Smallest) > len(subject.input) {
				t.Fatalf("%s, with the smallest input %q: %s", report.Verdict, report.Smallest, report.Message)
			}
			matches, random := holds(report), rand.New(rand.NewPCG(7, 7))
			var matching, failing, right float64
			for range min(10000, 2e6/(len(report.Smallest)+1)) {
				input := subject.inputs(random)
				matched, failed := matches(input), panics(f, input)
				if matched {
					matching++
				}
				if failed {
					failing++
				}
				if matched && failed {
					right++
				}
			}
			precision, recall := right/matching, right/failing
			t.Logf("| %s | %.1f%% | %.1f%% | %d | %.0f s |\n%s\n%s", subject.name, 100*precision, 100*recall, report.Runs, report.Seconds, strings.Join(report.Words, "\nor "), report.Pattern)
			if recalls, sum = append(recalls, recall), sum+recall; !(precision >= 0.99) || failing < 100 {
				t.Errorf("the precision is %v, and %v inputs fail", precision, failing)
			}
		})
	}
	mean := sum / float64(len(recalls))
	if t.Logf("the mean recall is %.1f%%", 100*mean); mean < 0.9 {
		t.Fail()
	}
}
