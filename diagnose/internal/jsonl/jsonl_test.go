package jsonl_test

import (
	"errors"
	"fmt"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
)

const (
	header = `{"event":"count","version":2,"name":"größe"}` + "\n"
	one    = `{"event":"number","value":1}` + "\n"
	clean  = header + one + `{"event":"number","value":2}` + "\n"
)

var errNegative = errors.New("its value is negative")

// read returns the name in the header and the values of the events, and the line of the last event.
func read(text string) (summary string, lastLine int, _ error) {
	var h struct{ Name string }
	var values []int
	format := jsonl.Format{Command: "count", Version: 2}
	lastLine, err := format.Read(strings.NewReader(text), &h, func(event jsonl.Event) error {
		var number struct{ Value int }
		if err := event.Decode(&number); err != nil {
			return err
		}
		if number.Value < 0 {
			return errNegative
		}
		values = append(values, number.Value)
		return nil
	})
	return fmt.Sprint(h.Name, values), lastLine, err
}

func TestSavedFilesReadLikeCleanOnes(t *testing.T) {
	crlf := strings.ReplaceAll(clean, "\n", "\r\n")
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(crlf)
	if err != nil {
		t.Fatal(err)
	}
	for name, test := range map[string]struct {
		text     string
		lastLine int
	}{
		"clean":            {clean, 3},
		"older version":    {strings.Replace(clean, `"version":2`, `"version":1`, 1), 3},
		"CRLF":             {crlf, 3},
		"byte order mark":  {"\uFEFF" + clean, 3},
		"UTF-16":           {utf16, 3},
		"empty lines":      {"\n" + strings.ReplaceAll(clean, "\n", "\n \t\r\n"), 6},
		"no last line end": {strings.TrimSpace(clean), 3},
		"indented":         {strings.ReplaceAll(clean, ",", ",\n  "), 6},
	} {
		got, lastLine, err := read(test.text)
		if err != nil || got != "größe[1 2]" || lastLine != test.lastLine {
			t.Errorf("%s: got %q up to line %d, and the error %v", name, got, lastLine, err)
		}
	}
}

func TestBadFilesGiveErrorsThatNameTheLine(t *testing.T) {
	const otherFormat = "it is not what 'rtsearch count --json' writes"
	for _, test := range []struct{ text, want string }{
		{"", otherFormat},
		{"module m\n", otherFormat},
		{"[1]\n", otherFormat},
		{one, otherFormat},
		{`{"event":"count","version":3,"name":[]}`, "it has version 3, which needs a newer rtsearch"},
		{`{"event":"count","version":"2"}`, `line 1 is damaged: its field "version" cannot hold this string`},
		{`{"event":"count","version":2,"name":7}`, `line 1 is damaged: its field "name" cannot hold this number`},
		{"\n" + header[:20], "line 2 is damaged: unexpected EOF"},
		{header + "\r\n\r\n" + one[:12], "line 4 is damaged: unexpected EOF"},
		{header + one[:12] + "\n" + one, "line 2 is damaged: invalid character"},
		{header + one + "PASS\n", "line 3 is damaged: invalid character 'P'"},
		{header + "7\n", "line 2 is damaged: it is not a JSON object"},
		{clean + `{"event":"number","value":-1}`, "line 4 is damaged: its value is negative"},
	} {
		// Releases of Go differ in whether they name a field as the file or as the struct spells it.
		_, _, err := read(test.text)
		if err == nil || !strings.HasPrefix(strings.ToLower(err.Error()), strings.ToLower(test.want)) {
			t.Errorf("%q: got %v, want %q", test.text, err, test.want)
		}
	}
}
