package explain

import (
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/explain/testdata/subjects"
)

// A subjectCase describes how to explain one function of testdata/subjects, and how to check the answer.
type subjectCase struct {
	name     string    // the function's key in subjects.All
	input    string    // the failing input to explain
	generate generator // makes both failing and passing inputs, on which the answer is scored
	quick    bool      // the case also runs without -long
}

var subjectCases = []subjectCase{
	{
		name:  "digits",
		input: "id=4815162342108&user=ann&lang=en\n",
		generate: concat(
			oneOf("id=", "id=", "id=", "ID=", "id", " id=", word),
			upTo(16, digit),
			oneOf("", noise),
			lineEnd,
		),
	},
	{
		name:     "long",
		input:    strings.Repeat("The quick brown fox jumps over the lazy dog.\n", 50),
		generate: upTo(3000, oneOf(printable, letter, "\n")),
	},
	{
		name:  "value",
		input: "# user\nage=31\nname=Wolfeschlegelsteinhausen Sr.\ncity=Bonn\n",
		generate: upTo(
			4,
			concat(oneOf("name", "name", "names", "nick name", word), oneOf("=", "=", ":"), noise, noise, "\n"),
		),
	},
	{
		name:  "prefix",
		input: "  DROP TABLE orders; -- cleanup\n",
		generate: concat(
			upTo(2, charOf(" \t\n")),
			oneOf("drop", "DROP", "Drop", "dRoP", "select", "dro", word),
			oneOf(" ", " ", "\t", ""),
			noise,
			lineEnd,
		),
	},
	{
		name:     "suffix",
		input:    `C:\Users\ann\Documents\`,
		generate: concat(upTo(4, oneOf(noise, `\`, `\\`)), upTo(3, `\`)),
	},
	{
		name:     "short",
		input:    "#fa0",
		generate: concat(oneOf("#", "#", ""), upTo(9, oneOf(digit, letter, printable))),
	},
	{
		name:     "few",
		input:    "1024,kettle,49.90\n",
		generate: concat(noise, upTo(5, concat(",", noise)), lineEnd),
	},
	{
		name:     "many",
		input:    "a;b;c|d;e;f|g;h\n",
		generate: concat(noise, upTo(8, concat(charOf(";;|,"), noise)), lineEnd),
	},
	{
		name:     "quote",
		input:    `say "hello" to "the world`,
		generate: upTo(10, oneOf(word, " ", `"`, noise)),
	},
	{
		name:  "range",
		input: "port=8080\n",
		generate: concat(
			oneOf("port=", "port=", "port=", "Port=", " port=", "port"),
			oneOf("", "", "", "", "-", "+", "0"),
			oneOf(numberBelow(2000), numberBelow(70000), numberBelow(1e7), noise),
			lineEnd,
		),
	},
	{
		name:  "index",
		input: "365",
		generate: concat(
			oneOf("", "", "", "-", "+"),
			oneOf(numberBelow(15), numberBelow(100), numberBelow(1e9), noise),
		),
	},
	{
		name:  "zero",
		input: "1440/0",
		generate: concat(
			oneOf(numberBelow(10), numberBelow(1e5), numberBelow(1e10), word),
			oneOf("/", "/", "/", ":"),
			oneOf("0", "00", numberBelow(20), ""),
		),
	},
	{
		name:     "depth",
		input:    `{"a": [1, [2, [[3], [[[[4, 5]]]]]]], "b": []}`,
		generate: upTo(30, oneOf("[", "[", "[", "]", "]", digit, ", ", word)),
	},
	{
		name:     "unopened",
		input:    "(a + b) * (c - d)) / 2\n",
		generate: upTo(14, oneOf("(", ")", word, " + ", digit)),
	},
	{
		name:     "utf8",
		input:    "caf\xe9 cr\xe8me, 3.50\n",
		generate: upTo(5, oneOf(noise, charOf("éñ世界😀"), word, anyByte)),
	},
	{
		name:  "causes",
		input: "PUT /images/2031/portrait-large.png\n",
		generate: concat(
			oneOf("PUT ", "PUT ", "GET ", "put ", ""),
			upTo(7, oneOf("/", word, word, ".", "../", "./")),
			lineEnd,
		),
		quick: true,
	},
	{
		name:     "both",
		input:    "Transfer-Encoding: gzip, chunked\r\n",
		generate: upTo(6, oneOf("gzip", "chunked", "chunk", "zip", ", ", noise)),
	},
	{
		name:     "percent",
		input:    "/search?q=100%25+sure%2",
		generate: concat(upTo(5, oneOf(word, "%20", "/", "%")), upTo(2, oneOf(digit, "%", letter))),
	},
	{
		name:  "command",
		input: "set  colour\n",
		generate: concat(
			upTo(1, " "),
			oneOf("get", "set", "set", "quit", word),
			upTo(3, concat(charOf("  \t"), oneOf(word, numberBelow(100)))),
			lineEnd,
		),
	},
	{
		name:     "header",
		input:    "Host: example.test\nAccept: */*\nbroken line\nDate: today\n\nbody",
		generate: upTo(5, concat(oneOf(concat(word, ": ", noise), concat(word, ":", word), noise, ""), "\n")),
	},
	{
		name:  "date",
		input: "2031-14-09",
		generate: concat(
			digit,
			digit,
			digit,
			oneOf(digit, digit, digit, ""),
			"-",
			oneOf("0", "1", digit),
			digit,
			oneOf("-", "-", "-", "/"),
			digit,
			digit,
		),
	},
	{
		name:     "total",
		input:    "a.very.long.name.indeed@mail.department.example.test",
		generate: concat(noise, noise, noise, oneOf("@", "@", "."), noise, noise, noise),
	},
	{
		name:  "section",
		input: "# config\nhost = db\n[main\nuser = ann\n",
		generate: upTo(
			5,
			concat(
				oneOf(concat(word, " = ", noise), concat("[", word, "]"), concat("[", word), concat("# ", noise), word, ""),
				"\n",
			),
		),
	},
	{
		name:  "query",
		input: "item=kettle&qty=400&gift=1",
		generate: concat(
			oneOf("", "qty=3&"),
			upTo(4, concat(oneOf("qty", "qty", word), "=", oneOf(numberBelow(300), numberBelow(1e5), word), "&")),
			oneOf("", "qty=999"),
		),
	},
	{
		name:     "keyword",
		input:    "<p>Only <b>3 left</p>\n",
		generate: upTo(7, oneOf("<b>", "<b>", "</b>", "<i>", "</i>", noise)),
	},
	{
		name:     "limit",
		input:    "100% cotton",
		generate: upTo(20, oneOf(noise, word, word, "%")),
	},
	{
		name:     "binary",
		input:    "\x89IMG\xf3\x10\x00\x00\x01 pixels",
		generate: concat(oneOf("\x89IMG", "\x89IMG", "\x88IMG", "IMG"), upTo(8, anyByte)),
	},
}

// TestSubjectsGetPreciseConditions explains functions whose true conditions are known, and scores each answer on
// inputs that package explain has had no part in making. With -v, it prints the figures for docs/figures.md.
func TestSubjectsGetPreciseConditions(t *testing.T) {
	var recallSum float64
	var scored int
	for _, subject := range subjectCases {
		t.Run(subject.name, func(t *testing.T) {
			if !subject.quick {
				skipUnlessLong(t)
			}
			report := runAnalysis(t, newTestAnalysis(t, subjectConfig(subject.name, subject.input)))
			if report.Pattern == "" {
				t.Fatalf("the verdict is %s: %s", report.Verdict, report.Message)
			}
			if !subjectPanics(subject.name, report.Smallest) || len(report.Smallest) > len(subject.input) {
				t.Fatalf("the smallest input %q passes, or is longer than the given input", report.Smallest)
			}
			precision, recall := scoreIndependently(subject, report)
			t.Logf("| %s | %.1f%% | %.1f%% | %d | %.0f s |\n%s\n%s", subject.name, 100*precision.value(), 100*recall.value(),
				report.Runs, report.Seconds, strings.Join(report.Words, "\nor "), report.Pattern)
			if precision.value() < 0.99 {
				t.Errorf("the precision is %v, want at least 0.99", precision.value())
			}
			if recall.total < 100 {
				t.Errorf("only %d generated inputs fail, which is too few to measure the recall", recall.total)
			}
			recallSum += recall.value()
			scored++
		})
	}
	if scored == 0 {
		return // all subjects were skipped, or have already failed the test
	}
	mean := recallSum / float64(scored)
	t.Logf("the mean recall is %.1f%%", 100*mean)
	if mean < 0.9 {
		t.Error("the mean recall is below 90%")
	}
}

// scoreIndependently compares a report's condition with the subject itself, on inputs from the subject's generator.
func scoreIndependently(subject subjectCase, report *Report) (precision, recall fraction) {
	holds := compileCondition(report)
	random := rand.New(rand.NewPCG(7, 7))
	for range min(10000, 2e6/(len(report.Smallest)+1)) {
		input := subject.generate(random)
		matches, fails := holds(input), subjectPanics(subject.name, input)
		if matches {
			precision.add(fails)
		}
		if fails {
			recall.add(matches)
		}
	}
	return precision, recall
}

// subjectPanics reports whether a function of testdata/subjects panics on an input.
func subjectPanics(name, input string) (panicked bool) {
	defer func() { panicked = recover() != nil }()
	subjects.All[name](input)
	return false
}
