package mutate

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/rtsearch/rtsearch/internal/source"
)

// strykerStatus holds the name of each status in Stryker's schema.
var strykerStatus = map[Status]string{
	Killed:     "Killed",
	TimedOut:   "Timeout",
	Survived:   "Survived",
	NotCovered: "NoCoverage",
	Pending:    "Pending",
	LeftOut:    "Ignored",
}

type jsonObject = map[string]any

// WriteStryker writes the report as JSON in version 2 of the mutation-testing report schema of Stryker,
// a family of mutation testers whose viewer and dashboard read that format.
func (r *Report) WriteStryker(w io.Writer) error {
	notice := r.UntriedNotice()
	files := make(jsonObject)
	for _, file := range r.byFile() {
		files[file.Path] = strykerFile(file, r.Sources[file.Path], notice)
	}
	report := jsonObject{
		"schemaVersion": "2",
		"projectRoot":   r.Root,
		"files":         files,
		"thresholds":    jsonObject{"high": 80, "low": 60}, // these only choose the viewer's colours
		"framework":     jsonObject{"name": "rtsearch"},
	}
	if notice != "" {
		// The schema leaves the content of "config" open.
		report["config"] = jsonObject{"extent": notice, "selection": r.Selection, "untried": r.numUntried()}
	}
	return json.NewEncoder(w).Encode(report)
}

// strykerFile returns the object for a file whose text is src.
// Its untried mutants are listed as pending, with untriedNotice as the reason.
func strykerFile(file fileMutants, src, untriedNotice string) jsonObject {
	src = strings.TrimPrefix(src, source.ByteOrderMark)
	lines := strings.Split(src, "\n")
	var mutants []jsonObject
	for _, m := range file.Mutants {
		object := strykerMutant(m.asUntried(), lines, m.Status, m.Summary())
		object["description"] = cmp.Or(m.Detail, string(m.Operator))
		if m.Edits != nil {
			object["replacement"] = m.Edits[0].Text
		} else if m.Commands != nil {
			object["replacement"] = m.Commands[0].Mutated
		}
		mutants = append(mutants, object)
	}
	for _, u := range file.Untried {
		mutants = append(mutants, strykerMutant(u, lines, Pending, untriedNotice))
	}
	return jsonObject{"language": "go", "source": src, "mutants": mutants}
}

// strykerMutant returns an object with the fields that tried and untried mutants share.
func strykerMutant(m Untried, lines []string, status Status, reason string) jsonObject {
	return jsonObject{
		"id":           m.ID,
		"mutatorName":  m.Operator,
		"status":       strykerStatus[status],
		"statusReason": reason,
		"location": jsonObject{
			"start": strykerPosition(lines, m.Line, m.Column),
			"end":   strykerPosition(lines, m.EndLine, m.EndColumn),
		},
	}
}

// strykerPosition converts a column from bytes to UTF-16 code units, in which Stryker's viewer counts.
func strykerPosition(lines []string, line, column int) jsonObject {
	text := lines[line-1]
	before := text[:min(column-1, len(text))]
	return jsonObject{"line": line, "column": 1 + len(utf16.Encode([]rune(before)))}
}
