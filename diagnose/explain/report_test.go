package explain

import (
	"bytes"
	"encoding/json"
	"os"
	"slices"
	"testing"
)

// readStoredReport decodes a file that "rtsearch explain --json" has written. It fails the test if the file has an
// event or a field that a Report cannot hold, or if that Report would not be stored as the same bytes again.
func readStoredReport(t *testing.T, path string) *Report {
	t.Helper()
	stored, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	report := new(Report)
	for line := range bytes.Lines(stored) {
		decodeEvent(t, line, report)
	}
	var again bytes.Buffer
	encoder := json.NewEncoder(&again)
	encoder.SetEscapeHTML(false)
	for event := range report.Events() {
		if err := encoder.Encode(event); err != nil {
			t.Fatal(err)
		}
	}
	// A byte of invalid UTF-8 is stored as an escape. Once decoded it is a valid rune, which needs no escape.
	want := bytes.ReplaceAll(stored, []byte(`\ufffd`), []byte("\ufffd"))
	if !bytes.Equal(again.Bytes(), want) {
		t.Errorf("%s is stored again as\n%s", path, again.Bytes())
	}
	return report
}

// decodeEvent adds one line of the stored form to a report.
func decodeEvent(t *testing.T, line []byte, report *Report) {
	t.Helper()
	decode := func(into any) {
		if err := json.Unmarshal(line, into); err != nil {
			t.Fatalf("%v in %s", err, line)
		}
	}
	var header struct{ Event string }
	decode(&header)
	switch header.Event {
	case "branch":
		branch := new(Branch)
		decode(branch)
		report.Branches = append(report.Branches, branch)
	case "explanation", "unexplained":
		decode(report)
	default:
		t.Fatalf("unknown event in %s", line)
	}
}

// The files of this test were stored by the first rtsearch that had version 1 of the format. Never regenerate them.
func TestStoredVersion1IsReadWhole(t *testing.T) {
	t.Run("explanation", func(t *testing.T) {
		report := readStoredReport(t, "testdata/version1.jsonl")
		if report.Version != 1 || report.Verdict != Explained || report.Failure.String() != "panic: a verb in an image" {
			t.Errorf("got %+v", report)
		}
		if string(report.Bytes) != "\x89%" {
			t.Errorf("the smallest input is %q", report.Bytes)
		}
		if holds := compileCondition(report); !holds("\x89IMG 100% cotton") || holds("\x88IMG 100% cotton") {
			t.Errorf("the condition %s does not describe the stored failure", report.Pattern)
		}
		if !slices.ContainsFunc(report.Branches, func(b *Branch) bool { return b.Deciding && b.Operands != nil }) {
			t.Error("no deciding branch has operands")
		}
	})
	t.Run("unexplained", func(t *testing.T) {
		report := readStoredReport(t, "testdata/version1-unexplained.jsonl")
		if report.Version != 1 || report.Verdict != Passes {
			t.Errorf("got %+v", report)
		}
	})
}

func TestVerdictFollowsPrecisionAndRecall(t *testing.T) {
	for _, test := range []struct {
		name              string
		found, scored     bool
		precision, recall float64
		want              Verdict
		wantComplete      bool
	}{
		{"good enough", true, true, 0.95, 0.8, Explained, true},
		{"low recall", true, true, 1, 0.3, Partial, true},
		{"too low a recall", true, true, 1, 0.29, Unclear, true},
		{"too low a precision", true, true, 0.94, 1, Unclear, true},
		{"no condition", false, false, 0, 0, Unclear, true},
		{"no time to score", true, false, 0, 0, Unclear, false},
	} {
		report := &Report{Complete: true, Precision: test.precision, Recall: test.recall}
		report.setVerdict(test.found, test.scored)
		if report.Verdict != test.want || report.Complete != test.wantComplete {
			t.Errorf("%s: got %+v, want the verdict %q and Complete %t", test.name, report, test.want, test.wantComplete)
		}
	}
}

func TestPrintfFormatEscapesWhatPrintfWouldInterpret(t *testing.T) {
	if got, want := printfFormat("-a-%\\\n\x00é"), `\055a-%%\134\n\000\303\251`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
