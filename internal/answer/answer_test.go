package answer_test

import (
	"bytes"
	"encoding/binary"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/recordfile"
)

const token = "s3cr3t+0f-the-depot"

var depotEnv = []string{"DEPOT_TOWN=Narvik", "DEPOT_USER=foreman", "DEPOT_TOKEN=" + token}

// firstAnswers lists texts as they are copied, each with its first answer.
var firstAnswers = []struct {
	about, text, place string
	kind               answer.Kind
	near               bool
}{
	{"colours, and a helper", "NOTE ramp two is lowered", `texts.go:"ramp two`, answer.Made, false},
	{"a named constant", "gates are closed", "texts.go:const closedNotice", answer.Made, false},
	{"a line of a long literal", "-night  accept lorries after dark", "texts.go:-night", answer.Made, false},
	{"a package's variable", "Nothing is lost", "texts.go:var motto", answer.Made, false},
	{"of equal literals, the one that ran", "ready for loading", "texts.go:// closed", answer.Made, false},
	{"the builtin println", "axle load 7 tonnes", "texts.go:println(", answer.Made, false},
	{"a line with numbers", "lorry 4711 left after 38ms", "texts.go:left after", answer.Made, false},
	{"a wrap within a word", "lorry 4712 ca\r\nme after 12ms\n", "texts.go:came after", answer.Made, false},
	{"a call on two lines", `INFO seal "checked" container=MSKU-7`, "texts.go:slog.Info", answer.Made, false},
	{"another normal form", "Café in the yard", "texts.go:in the yard", answer.Made, false},
	{"the tag of a field", "Lift the containers", "texts.go:Crane bool", answer.Made, false},
	{"a key of JSON, by the keys beside it", `"quantity":31`, "texts.go:// delivered", answer.Made, false},
	{"words that two lines share", "Load cargo", `texts.go:"load"`, answer.Made, false},
	{"JSON, reformatted", "{\n  \"remark\": \"<fragile> & heavy\"\n}", "texts.go:fragile", answer.Made, false},
	{"a heading in upper case", "PALLETS HELD", "texts.go:var columns", answer.Made, false},
	{"a padded row", "north-3    120 crates", "texts.go:crates", answer.Made, false},
	{"another goroutine writes", "queued 9 parcels for Bergen", "texts.go:parcels", answer.Made, false},
	{"both standard streams", "dock ready for loading\naxle load 7", "texts.go:// closed", answer.Made, false},
	{"a line that was never written whole", "┌ Conveyor belt is running now ┐", "texts.go:Conveyor", answer.Made, false},
	{"a child process", "forklift 2 reports for duty", "main.go:forklift", answer.Made, false},
	{"just before SIGKILL", "last words of the depot", "main.go:last words", answer.Made, false},
	{"through a database", "door 5 was left open overnight", "database.go:left open", answer.Made, false},
	{"a row", "Olafson", "database.go:QueryRow", answer.Input, false},
	{"an argument of SQL", "80123", "database.go:UPDATE", answer.Call, false},
	{"a file that was opened in another folder", "The water peaks at noon", "data/high.txt:peaks", answer.Data, false},
	{"a folder that was entered by its descriptor", "The mudflats show by dusk", "data/low.txt:mudflats", answer.Data, false},
	{"the environment", "foreman", "texts.go:DEPOT_USER", answer.Input, false},

	{"a sentinel", "Oops: no shelf has room", "errors.go:// no gap", answer.Error, false},
	{"a type of error", "70 kilos are over the limit of 50", "errors.go:{kilos, 50}", answer.Error, false},
	{"a wrapper with no text", missingLabel(), "errors.go:os.ReadFile", answer.Error, false},
	{"a library's sentinel", "unexpected EOF", `errors.go:NewReader("a")`, answer.Error, false},
	{"a helper that makes errors", "barcode X1 is smudged beyond repair", "errors.go:smudged", answer.Made, false},
	{"a wrapped error", `count: strconv.Atoi: parsing "a dozen": invalid syntax`, "errors.go:strconv.Atoi", answer.Error, false},
	{"a recovered panic", "runtime error: index out of range [2] with length 0", "errors.go:func topCrate", answer.Panic, false},

	{"tags and entities, after a comment", "14 bays are free today", "pages/stock.html:bays are", answer.Template, false},
	{"a block", "Open from dawn", "pages/stock.html:dusk", answer.Template, false},
	{"a file that the kernel has sent", "No smoking near the fuel", "data/rules.txt:No smoking", answer.Data, false},
	{"an attribute", "Search the aisles", "pages/footer.html:placeholder", answer.Template, false},
	{"a value in a template", "Smith & Sons", "pages.go:Smith & Sons", answer.Made, false},
	{"a translation, by its key", "Stock", "data/en.json:page.title", answer.Data, false},
	{"a template in a constant", "for 12 pallets, with thanks", "pages.go:pallets, with thanks", answer.Template, false},
	{"a template on the disk", "your 3 crates are on their way.", "data/letter.tmpl:crates", answer.Template, false},
	{"a short template that a file has too", "6071 crates are on", "pages.go:as in the letter", answer.Template, false},
	{"a file embedded as a string", "Serving the coast", "data/banner.txt:Serving", answer.Data, false},
	{"a data file with CRLF", "harpoon", "data/goods.csv:harpoon", answer.Data, false},
	{"a header set in the map", "X-Depot: cold storage wing", "pages.go:X-Depot", answer.Made, false},

	{"another run's numbers", "2020/01/02 03:04:05 lorry 1 left after 999ms", "texts.go:left after", answer.Made, true},
	{"another case", "RAMP ONE IS LOWERED", `texts.go:"ramp one`, answer.Made, true},
	{"a collector's prefix", "web-1  | 12:00:00 stdout F NOTE ramp one is lowered", `texts.go:"ramp one`, answer.Made, true},
	{"the name of a temporary file", "manifest9999999999", "texts.go:CreateTemp", answer.Made, true},
	{"a typing error", "axle load 7 tones", "texts.go:println(", answer.Made, true},
	{"evaluated, but not shown", "Tow the trailer", "texts.go:Tow the", answer.Made, true},
	{"only in the source", "the sprinklers have gone off", "texts.go:sprinklers", answer.Made, true},
	{"only in a file that was read", "Nobody ever sees this line", "data/en.json:unused", answer.Data, true},
}

// missingLabel returns this system's words for the file that the depot cannot open.
func missingLabel() string {
	_, err := os.Stat("/no/such/label")
	return "open /no/such/label: " + errors.Unwrap(err).Error()
}

func TestDepot(t *testing.T) {
	const withCRLF = "for a debugger, with CRLF"
	builds := map[string]instrument.Options{"optimised": {Optimize: true}, withCRLF: {}}
	if *long { // each of these compiles the standard library anew
		builds["with the race detector"] = instrument.Options{Optimize: true, Race: true}
		builds["with fmt and os in scope"] = instrument.Options{
			Optimize: true, Scope: []string{"errors", "fmt", "io/...", "log/...", "os/...", "strconv", "syscall"},
		}
	}
	for name, options := range builds {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			started := time.Now()
			r := copyProgram(t, "depot")
			if name == withCRLF {
				r.useCRLF(t)
			}
			r.buildAndRun(t, options, depotEnv, "unusual cargo")
			for _, c := range firstAnswers {
				t.Run(c.about, func(t *testing.T) {
					a := r.first(t, c.text)
					r.checkPlace(t, a.Place, c.place)
					if a.Kind != c.kind || a.Near != c.near {
						t.Errorf("got the kind %s and near %v, want %s and %v", a.Kind, a.Near, c.kind, c.near)
					}
				})
			}
			t.Run("the moment", func(t *testing.T) { checkMoment(t, r, started) })
			t.Run("pieces", func(t *testing.T) { checkPieces(t, r) })
			t.Run("inputs", func(t *testing.T) { checkInputs(t, r) })
			t.Run("no frame in scope", func(t *testing.T) { checkOutside(t, r) })
			t.Run("difference", func(t *testing.T) { checkDifference(t, r) })
			t.Run("misses", func(t *testing.T) { checkMisses(t, r) })
			t.Run("the last match of a query", func(t *testing.T) { checkLastShown(t, r) })
			t.Run("secrets", func(t *testing.T) { checkSecrets(t, r) })
			t.Run("damage", func(t *testing.T) { checkDamage(t, r) })
			t.Run("edits", func(t *testing.T) { checkEdits(t, r) }) // last, since it changes the files
		})
	}
}

func checkMoment(t *testing.T, r run, started time.Time) {
	result := r.where(t, "ramp one is lowered")
	a := result.Answers[0]
	if a.Time.Before(started) || a.Time.After(time.Now()) {
		t.Errorf("the time is %v, in a run that started at %v", a.Time, started)
	}
	var functions []string
	for _, frame := range a.Stack {
		functions = append(functions, frame.Function)
	}
	if want := []string{"main.showTexts", "main.main", "runtime.main"}; !slices.Equal(functions, want) || a.Stack[0].Line != a.Line {
		t.Errorf("the stack is %v, want %v from the answer's line", a.Stack, want)
	}
	if a.Uncertain || a.Value != "NOTE ramp one is lowered" || a.Value[a.Start:a.End] != "ramp one is lowered" {
		t.Errorf("got %+v", a)
	}
	if pause := a.Pause; pause == nil || pause.Line != a.Line || r.first(t, "reports for duty").Pause == nil {
		t.Errorf("the pause is %+v; want one on the answer's line, and one in a child process too", pause)
	}
	if out := result.Output; out == nil || out.To != "standard output" || out.Stack[0].Function != "main.notify" {
		t.Errorf("the output is %+v, want notify's write to standard output", out)
	}
}

func checkPieces(t *testing.T, r run) {
	const text = "We have shipped 444 boxes of harpoon to Narvik"
	want := map[string]string{
		"We have shipped": "data/en.json:shipped", "444": "pages.go:fmt.Sprint(",
		"harpoon": "data/goods.csv:harpoon", "Narvik": "pages.go:DEPOT_TOWN",
	}
	if a := r.first(t, `saved to C:\temp\new`); a.Value[a.Start:a.End] != `saved to C:\temp\new` {
		t.Errorf("a text with backslashes is shown as %q", a.Value)
	}
	joined := ""
	for _, piece := range r.first(t, text).Pieces {
		joined += piece.Text
		if place, ok := want[strings.TrimSpace(piece.Text)]; ok {
			r.checkPlace(t, piece.Place, place)
			delete(want, strings.TrimSpace(piece.Text))
		}
	}
	if joined != text || len(want) > 0 {
		t.Errorf("the pieces make %q, and lack %v", joined, want)
	}
}

func checkInputs(t *testing.T, r run) {
	for text, want := range map[string]string{
		"Narvik": "environment variable DEPOT_TOWN", "unusual cargo": "argument 1", "Olafson": "a row of the database",
	} {
		if a := r.first(t, text); a.Kind != answer.Input || a.Source != want || a.File == "" {
			t.Errorf("%q is %s from %q in %q, want an input from %s", text, a.Kind, a.Source, a.File, want)
		}
	}
}

func checkOutside(t *testing.T, r run) {
	a := r.first(t, "404 page not found")
	if !a.Outside || !a.Uncertain || a.Stack[0].Function != "net/http.NotFound" || a.StartedBy == nil {
		t.Fatalf("got %+v, want an uncertain answer in net/http.NotFound, with the line that has registered it", a)
	}
	r.checkPlace(t, answer.Place{File: a.StartedBy.File, Line: a.StartedBy.Line}, "pages.go:NotFoundHandler")
}

func checkDifference(t *testing.T, r run) {
	want := []answer.Edit{{"lorry", "lorry"}, {" 1", " 4711"}, {" left after", " left after"}, {" 5", " 38"}, {"ms", "ms"}}
	if got := r.where(t, "lorry 1 left after 5ms").Difference; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func checkMisses(t *testing.T, r run) {
	if result := r.where(t, "a walrus plays the xylophone"); len(result.Answers) > 0 {
		t.Errorf("a text that is like nothing has the answers %+v", result.Answers)
	}
	for _, text := range []string{"NOTE ramp three is lowered", "for k lift", "Cafe in the yard", "lorry 471 left", "in bays 1500"} {
		if r.where(t, text).Found() {
			t.Errorf("%q was never shown, but is found", text)
		}
	}
}

func checkSecrets(t *testing.T, r run) {
	for _, text := range []string{
		"the gatehouse has issued", "weather?key=", "The gate code is", "signing in as",
		"foreman with", "signing in as nobody with nothing-at-all", "welcome driver", "s3cr3t",
	} {
		result := r.where(t, text)
		all, err := json.Marshal(result)
		must(t, err)
		if len(result.Answers) == 0 || regexp.MustCompile(`0f-the-depot|b4dge|c00k`).Match(all) {
			t.Errorf("%q has no answer, or one with a secret: %s", text, all)
		}
	}
	if a := r.first(t, token); !strings.Contains(a.Value, token) || strings.Contains(a.Value, "foreman") {
		t.Errorf("the value is %q, want the secret that was asked for and no other", a.Value)
	}
}

// checkDamage overwrites words of the record, as a program with a wild pointer may. Any result will do, but no panic.
func checkDamage(t *testing.T, r run) {
	f, err := os.OpenFile(r.record, os.O_RDWR, 0)
	must(t, err)
	defer f.Close()
	var layout *record.File
	regions := []uintptr{unsafe.Offsetof(layout.State), unsafe.Offsetof(layout.Heads), unsafe.Offsetof(layout.Tables)}
	for log := range record.NumLogs {
		start, _ := log.Region()
		regions = append(regions, unsafe.Offsetof(layout.Logs)+uintptr(start))
	}
	for round, c := range firstAnswers {
		at := int64(regions[round%len(regions)])
		intact := make([]byte, 256<<10)
		if at < int64(unsafe.Offsetof(layout.Named)) {
			intact = intact[:512]
		}
		_, err = f.ReadAt(intact, at)
		must(t, err)
		words := len(bytes.TrimRight(intact, "\x00"))/8 + 1
		random := rand.New(rand.NewPCG(1, uint64(round)))
		damaged := append(slices.Clone(intact), make([]byte, 8)...)
		for range 1 + words/100 {
			binary.NativeEndian.PutUint64(damaged[random.IntN(words)*8:], random.Uint64()>>random.IntN(64))
		}
		_, err = f.WriteAt(damaged[:len(intact)], at)
		must(t, err)
		if _, err := answer.Where(r.record, c.text); err != nil && !errors.Is(err, recordfile.ErrDamaged) {
			t.Errorf("got the error %v", err)
		}
		_, err = f.WriteAt(intact, at)
		must(t, err)
	}
}

func checkEdits(t *testing.T, r run) {
	for text, file := range map[string]string{
		"axle load 7": "texts.go", "harpoon": "data/goods.csv", "Search the aisles": "pages/footer.html",
	} {
		before := r.first(t, text)
		must(t, os.WriteFile(filepath.Join(r.dir, file), []byte("rewritten\n"), 0o666))
		after := r.first(t, text)
		if before.Edited || !after.Edited || after.File != before.File || after.Line != before.Line || after.Excerpt == "rewritten" {
			t.Errorf("%q leads to %+v, and after an edit to %+v", text, before.Place, after.Place)
		}
	}
}

func TestAFloodDoesNotPushOutARareLine(t *testing.T) {
	t.Parallel()
	r := recordRun(t, "flood", instrument.Options{Optimize: true}, nil)
	for text, place := range map[string]string{
		"tide 0 has turned": "main.go:tide", "tide 12 has turned": "main.go:tide", "wave 29999 of the flood": "main.go:wave",
	} {
		a := r.first(t, text)
		r.checkPlace(t, a.Place, place)
		if a.Near {
			t.Errorf("%q is only near", text)
		}
	}
	// The header that had this key has been overwritten.
	for _, text := range []string{"tide 2 has turned for", "tide 2 has turned for k1ey"} {
		all, err := json.Marshal(r.where(t, text))
		must(t, err)
		if regexp.MustCompile(`\d500ey`).Match(all) {
			t.Errorf("the answer for %q has the value of a header: %s", text, all)
		}
	}
	dropped := r.where(t, "wave 12500 of the flood")
	if dropped.Found() || !slices.ContainsFunc(dropped.Gaps, func(gap string) bool { return strings.Contains(gap, "older output") }) {
		t.Errorf("a line from the middle of the flood is found, or the gaps do not explain the miss: %q", dropped.Gaps)
	}
}

func TestARecordDoesNotUpsetABusyProgram(t *testing.T) {
	t.Parallel()
	r := recordRun(t, "busy", instrument.Options{Optimize: true}, []string{"GODEBUG=schedtrace=1"})
	if result := r.where(t, "came through alive"); !result.Found() {
		t.Errorf("the program has not come to its end: %+v", result)
	}
}

func TestTextsThatCannotBeAskedFor(t *testing.T) {
	for text, want := range map[string]string{
		"": "empty", " \r\n": "empty", "\x1b[0m ──┐": "only white space", strings.Repeat("x", answer.MaxText+1): "the limit is",
	} {
		if _, err := answer.Where("no record is read", text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("for %.20q the error is %v, want one with %q", text, err, want)
		}
	}
}
