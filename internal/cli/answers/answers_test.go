package answers

import (
	"bytes"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/charmbracelet/x/ansi"
	"golang.org/x/net/html"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/recordstore"
	"github.com/rtsearch/rtsearch/internal/render"
)

// shownAt is when the sample's text was shown.
var shownAt = time.Date(2030, 1, 2, 14, 3, 11, 204e6, time.Local)

// sample changes to the folder testdata/app, and returns a report on the program there.
func sample(t *testing.T) *Report {
	t.Chdir("testdata/app")
	dir, _ := os.Getwd()
	mainFile := filepath.Join(dir, "main.go")
	words := api.Place{File: filepath.Join(dir, "en.json"), Line: 3, Excerpt: `  "low": "Only {n} left in {depot}"`}
	count := api.Place{File: mainFile, Line: 4, Excerpt: "\tcount := strconv.Itoa(411)"}
	depot := api.Place{File: mainFile, Line: 5}
	const text = "Only 411 left in Oslo"
	best := api.Answer{
		Place: words, Kind: api.KindData, Reason: "holds the words of the text",
		Value: text, End: len(text), Time: shownAt, Goroutine: 7,
		Stack: []api.Frame{
			{Function: "main.load", File: mainFile, Line: 4},
			{Function: "gopkg.in/yaml%2ev3.(*decoder).call", File: "/mod/gopkg.in/yaml.v3@v3.0.1/decode.go"},
			{Function: "net/http.HandlerFunc.ServeHTTP", File: "net/http/server.go"},
			{Function: "example.com/app/web.Serve", File: mainFile, Line: 5},
			{Function: "runtime.goexit", File: "runtime/asm.s"},
		},
		Pieces: []api.Piece{
			{Text: "Only ", Place: words, Kind: api.KindData},
			{Text: "411", Place: count, Kind: api.KindMade},
			{Text: " left in ", Place: words, Kind: api.KindData},
			{Text: "Oslo", Place: depot, Kind: api.KindInput, Source: "environment variable DEPOT"},
		},
		Pause: &api.Pause{File: mainFile, Line: 5, Text: "Only 411"},
	}
	return &Report{
		WhereResult: &api.WhereResult{
			Answers: []api.Answer{best, {Place: count, Kind: api.KindMade, Reason: "computes a part", Uncertain: true}},
			Output:  &api.Output{To: "standard output", Stack: []api.Frame{{Function: "main.main", File: mainFile, Line: 5}}},
			Gaps:    []string{"A flood has overwritten entries."},
		},
		Text: text,
		Run:  recordstore.Run{Config: recordstore.Config{Name: "app", Dir: dir, PackageDir: dir}, Ended: shownAt},
	}
}

// textOf returns a report as a person sees it, three minutes after its text was shown.
func textOf(t *testing.T, r *Report, width int) string {
	file, err := os.Create(filepath.Join(t.TempDir(), "out"))
	if err != nil {
		t.Fatal(err)
	}
	defer file.Close()
	out := render.NewText(file, file)
	out.Width = width
	printer{out, r, shownAt.Add(3 * time.Minute)}.write()
	written, _ := os.ReadFile(file.Name())
	return string(written)
}

func TestTextOfAnExactAnswer(t *testing.T) {
	r := sample(t)
	r.Chosen, r.Unasked = true, []string{"worker"}
	const want = `rtsearch: from the record of the last run of app, which ended 3 minutes ago; --name chooses another: worker
en.json:3: holds the words of the text
      3 | "low": "Only {n} left in {depot}"

  Only 411 left in Oslo
  └1─┘ └2┘ └──1──┘ └3─┘
  1  en.json:3  "low": "Only {n} left in {depot}"
  2  main.go:4  count := strconv.Itoa(411)
  3  main.go:5  environment variable DEPOT

  at 14:03:11.204, 3 minutes ago, on goroutine 7
    main.load  main.go:4
    … 2 frames in gopkg.in/yaml.v3, net/http
    web.Serve  main.go:5

Written to standard output at main.go:5, in main.main.
Other candidates:
  main.go:4  computes a part
To pause next time at the nearest line that runs with those words:
  rtsearch find --at main.go:5 'Only 411' .
`
	if got := textOf(t, r, 80); got != want {
		t.Errorf("got\n%s\nwant\n%s", got, want)
	}
}

func TestTextOfANearAnswer(t *testing.T) {
	r := sample(t)
	r.Answers[0].Near, r.Answers[0].Uncertain, r.Answers[0].Edited = true, true, true
	r.Difference = []api.Edit{{Asked: "Only ", Shown: "Only "}, {Asked: "3", Shown: "411"}, {Asked: " left", Shown: " left"}}
	got := textOf(t, r, 80)
	for _, want := range []string{
		"  asked    Only 3 left\n                ^\n  nearest  Only 411 left\n                ^^^\n",
		"en.json:3: (near, uncertain) holds",
		"en.json has changed since the run",
		"- A flood has overwritten entries.",
	} {
		if !strings.Contains(got, want) {
			t.Errorf("no %q in:\n%s", want, got)
		}
	}
}

func TestTextSaysWhereALineOfAnEditedFileIsNow(t *testing.T) {
	r := sample(t)
	r.Answers = r.Answers[1:]
	r.Answers[0].Edited = true
	for _, test := range []struct {
		line          int
		excerpt, want string
	}{
		{2, "strconv.Itoa(411)", "and now has those words at main.go:4\n"},
		{4, "strconv.Itoa(411)", "but still has those words on that line\n"},
		{4, "strconv.Itoa(7)", "so the line may have moved\n"},
	} {
		r.Answers[0].Line, r.Answers[0].Excerpt = test.line, test.excerpt
		if got := textOf(t, r, 80); !strings.Contains(got, "main.go has changed since the run, "+test.want) {
			t.Errorf("no %q in:\n%s", test.want, got)
		}
	}
}

func TestTheFirstLineNamesFewPrograms(t *testing.T) {
	for _, test := range []struct{ lacking, unasked, want string }{
		{"a b c", "", "; there is no exact answer for a, b, c"},
		{"a b c d e", "", "; there is no exact answer for a, b, c and 2 more"},
		{"a b c", "x", "; there is no exact answer for a, b and 1 more; --name chooses another: x"},
		{"a b", "w x y z", "; there is no exact answer for 2 other programs; --name chooses another: w, x, y and 1 more"},
	} {
		t.Run(test.want, func(t *testing.T) {
			r := sample(t)
			r.Chosen, r.Lacking, r.Unasked = true, strings.Fields(test.lacking), strings.Fields(test.unasked)
			if got := textOf(t, r, 80); !strings.Contains(got, "ago"+test.want+"\n") {
				t.Errorf("got\n%s", got)
			}
		})
	}
}

func TestATextThatWasNotWrittenOutIsFlagged(t *testing.T) {
	stack := []api.Frame{{Function: "main.main"}}
	for _, test := range []struct {
		answer api.Answer
		want   string
	}{
		{api.Answer{Time: shownAt}, "The text was made or read, but was not seen to be written out."},
		{api.Answer{}, "The text was made or read, but was not seen to be written out."},
		{api.Answer{Near: true, Kind: api.KindData, Stack: stack}, "but it is in a file that the program reads or embeds."},
		{api.Answer{Near: true, Kind: api.KindTemplate}, "but it is in a template."},
		{api.Answer{Near: true, Kind: api.KindMade}, "did not show this text, but it is in the source."},
		{api.Answer{Near: true, Kind: api.KindMade, Stack: stack}, "not seen to be shown, but it is in a constant that the program has evaluated."},
	} {
		r := &Report{WhereResult: &api.WhereResult{Answers: []api.Answer{test.answer}}}
		for _, got := range []string{textOf(t, r, 80), pageOf(t, r)} {
			if !strings.Contains(got, test.want) {
				t.Errorf("no %q in:\n%s", test.want, got)
			}
		}
	}
}

func TestAnEditedFileIsNotQuoted(t *testing.T) {
	r := sample(t)
	pieces := r.Answers[0].Pieces
	pieces[1].Edited, pieces[1].Excerpt = true, "asBuilt()"
	pieces[3].Edited = true // it has no excerpt
	r.Answers[1].Place = pieces[1].Place
	page := pageOf(t, r)
	for _, got := range []string{textOf(t, r, 80), page} {
		if !strings.Contains(got, "asBuilt()") || strings.Contains(got, "strconv") || strings.Contains(got, "--at") {
			t.Errorf("want the expression as it was built, and no line of today's file, in:\n%s", got)
		}
	}
	if strings.Contains(page, `<span class="number">5</span>`) {
		t.Errorf("the page has an empty excerpt:\n%s", page)
	}
}

func TestTheWordsOfALongLineStayInSight(t *testing.T) {
	r := sample(t)
	r.Answers[0].Excerpt = strings.Repeat("<b>世界</b>", 50) + "left in" + strings.Repeat("<i></i>", 50)
	line := strings.Split(textOf(t, r, 50), "\n")[1]
	if !strings.Contains(line, "</b>left in<i>") || ansi.StringWidth(line) > 50 {
		t.Errorf("got %q", line)
	}
}

// hostile would act on a terminal, a browser and a shell.
const hostile = "\x1b[2J\u202e</p><script>alert(1)</script>'$(id)"

// fillWithHostileText puts hostile in each field that comes from the program.
func fillWithHostileText(r *Report) {
	place := api.Place{File: "/" + hostile, Line: 1, Excerpt: hostile, Edited: true}
	frame := api.Frame{Function: hostile, File: "/" + hostile}
	a := api.Answer{
		Place: place, Reason: hostile, Source: "a" + hostile, Near: true, Value: hostile, Time: shownAt,
		Stack: []api.Frame{frame, {Function: hostile}}, StartedBy: &frame,
		Pieces: []api.Piece{{Text: hostile, Place: place}, {Text: hostile, Source: hostile}, {Text: hostile}},
		Pause:  &api.Pause{File: place.File + ".go", Line: 1, Text: hostile},
	}
	r.Answers = []api.Answer{a, a}
	r.Output = &api.Output{To: hostile, Stack: a.Stack}
	r.Difference = []api.Edit{{Asked: hostile, Shown: hostile}, {Asked: hostile}, {Shown: hostile}}
	r.Gaps, r.Lacking, r.Run.Args = []string{hostile}, []string{hostile}, []string{hostile}
	r.Text, r.Run.Name, r.Chosen = hostile, hostile, true
}

func pageOf(t *testing.T, r *Report) string {
	var page bytes.Buffer
	if err := r.WriteHTML(&page); err != nil {
		t.Fatal(err)
	}
	return page.String()
}

func TestTheProgramsTextStaysText(t *testing.T) {
	r := sample(t)
	fillWithHostileText(r)
	page := pageOf(t, r)
	for _, output := range []string{textOf(t, r, 80), page} {
		if strings.ContainsAny(output, "\x1b\u202e") {
			t.Errorf("there is a control character in %q", output)
		}
	}
	document, err := html.Parse(strings.NewReader(page))
	if err != nil {
		t.Fatal(err)
	}
	if slices.ContainsFunc(slices.Collect(document.Descendants()), func(n *html.Node) bool { return n.Data == "script" }) {
		t.Errorf("there is a script in:\n%s", page)
	}
}

func TestThePageShowsNeighboursOfCodeButNotOfData(t *testing.T) {
	page := pageOf(t, sample(t))
	for _, want := range []string{"func main() {", "<mark>411</mark>", "<mark>Only</mark> {n} <mark>left in</mark>", `href="#source-3"`, `id="source-3"`} {
		if !strings.Contains(page, want) {
			t.Errorf("no %q in:\n%s", want, page)
		}
	}
	if strings.Contains(page, "hunter2") {
		t.Error("the page shows another line of the data file")
	}
}

func TestTheFindCommandRepeatsTheRun(t *testing.T) {
	for want, change := range map[string]func(*Report){
		"rtsearch find --at main.go:5 -e '-x $y' .": func(r *Report) { r.Answers[0].Pause.Text = "-x $y" },
		"rtsearch find --at main.go:5 '' .":         func(r *Report) { r.Answers[0].Pause.Text = "" },
		"rtsearch find --at main.go:5 'Only 411' --name app": func(r *Report) {
			r.Joinable, r.Run.Args, r.Answers[0].Pause.Trigger = true, []string{"-v"}, api.ByRequest
		},
		"rtsearch find --at main.go:5 'Only 411' --name app --restart": func(r *Report) { r.Joinable = true },
		"rtsearch find --at main.go:5 --failing 'Only 411' .":          func(r *Report) { r.Answers[0].Pause.Failing = true },
		"rtsearch find --at main.go:5 'Only 411' --tags 'a b' --race . -- -v ''": func(r *Report) {
			r.Run.Tags, r.Run.Race, r.Run.Args = "a b", true, []string{"-v", ""}
		},
		"rtsearch find --at main.go:5 'Only 411' --command -- make run": func(r *Report) { r.Run.Command = []string{"make", "run"} },
		"rtsearch find --at main.go:5 'Only 411' --exec ./bin/app": func(r *Report) {
			r.Run.Exec = filepath.Join(r.Run.Dir, "bin", "app")
		},
		"rtsearch find 'Only 411' .": func(r *Report) { r.Answers[1].Edited = true },
		"":                           func(r *Report) { r.Answers[1].Edited, r.Answers[0].Pause.Text = true, "" },
		"rtsearch find --at main.go:5 'Only 411' .":                  func(r *Report) { r.Answers[0].Edited = true }, // only the data file
		"cd .. && rtsearch find --at app/main.go:5 'Only 411' ./app": func(r *Report) { r.Run.Dir = filepath.Dir(r.Run.Dir) },
		"rtsearch find --at main.go:5 'Only 411' --test ./b": func(r *Report) {
			r.Run.Test, r.Run.Packages = true, []string{"./..."}
			r.Answers[0].Stack[3].File = filepath.Join(r.Run.Dir, "b", "b_test.go")
		},
	} {
		t.Run(want, func(t *testing.T) {
			r := sample(t)
			change(r)
			if len(r.Run.Command) > 0 && runtime.GOOS != "linux" {
				want = "" // only there can the processes of a command be paused
			}
			if got := r.findCommand(&r.Answers[0]); got != want {
				t.Errorf("got %s", got)
			}
		})
	}
}
