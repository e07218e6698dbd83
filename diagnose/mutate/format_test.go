package mutate

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"strings"
	"testing"
)

func stored(t *testing.T) string {
	data, err := os.ReadFile("testdata/version1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	return string(data)
}

func TestVersion1OpensWhole(t *testing.T) {
	report, err := Read(strings.NewReader(stored(t)))
	if err != nil {
		t.Fatal(err)
	}
	var again bytes.Buffer
	encoder := json.NewEncoder(&again)
	encoder.SetEscapeHTML(false)
	for event := range report.Events() {
		_ = encoder.Encode(event)
	}
	if again.String() != stored(t) {
		t.Errorf("it is written as\n%s", &again)
	}
	if err := report.WriteHTML(io.Discard); err != nil {
		t.Error(err)
	}
}

func TestDamagedResults(t *testing.T) {
	whole := stored(t)
	for want, texts := range map[string][]string{
		"not what":   {"", "{}"},
		"newer":      {strings.Replace(whole, `"version":1`, `"version":2`, 1)},
		"cut short":  {whole[:strings.LastIndex(whole, `{"event"`)]},
		"several":    {whole + whole},
		"is damaged": {whole[:len(whole)-9], strings.Replace(whole, `"end":`, `"end":99`, 1), strings.Replace(whole, `"endLine":`, `"endLine":99`, 1), strings.Replace(whole, `"status":"`, `"status":"un`, 1)},
	} {
		for _, text := range texts {
			if _, err := Read(strings.NewReader(text)); err == nil || !strings.Contains(err.Error(), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}
