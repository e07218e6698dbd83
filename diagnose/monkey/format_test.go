package monkey

import (
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
)

func encode(report *Report) string {
	var text strings.Builder
	encoder := json.NewEncoder(&text)
	encoder.SetEscapeHTML(false)
	for event := range report.Events() {
		_ = encoder.Encode(event)
	}
	return text.String()
}

func TestVersion1OpensWhole(t *testing.T) {
	data, _ := os.ReadFile("testdata/version1.jsonl")
	whole := string(data)
	report, err := Read(strings.NewReader(whole))
	if err != nil {
		t.Fatal(err)
	} else if encode(report) != whole || report.WriteHTML(io.Discard) != nil {
		t.Errorf("it is written as\n%s", encode(report))
	}
	for want, text := range map[string]string{
		"not what":   "{}",
		"newer":      strings.Replace(whole, `"version":1`, `"version":2`, 1),
		"cut short":  whole[:strings.LastIndex(whole, `{"event"`)],
		"is damaged": strings.Replace(whole, `"requests":[`, `"requests":[null,`, 1),
	} {
		if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestBadGuides(t *testing.T) {
	for text, want := range map[string]string{
		"skips: [/a]":                "line 1: field skips not found among login,",
		"skip: /a":                   "for a list",
		"skip: [admin]":              "it takes a path",
		"skip: [post /a]":            "it takes a path",
		"skip: [/admin/*]":           "end in / for all below",
		"skip: ['/a/{']":             "bad wildcard",
		"login: {page: /login}":      "login needs a page",
		"headers: {a b: c}":          "cannot be sent",
		"start: ['//elsewhere/']":    "start takes paths",
		"start: []\n---\nskip: [/a]": "several documents",
	} {
		if _, err := ReadGuide(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", text, err, want)
		}
	}
}
