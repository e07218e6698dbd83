package mutate

import (
	"cmp"
	"encoding/json"
	"io"
	"strings"
	"unicode/utf16"

	"github.com/rtsearch/rtsearch/internal/source"
)

// stryker holds the name that each status has in that schema.
var stryker = map[Status]string{Killed: "Killed", TimedOut: "Timeout", Survived: "Survived", NotCovered: "NoCoverage", Pending: "Pending", LeftOut: "Ignored"}

// WriteStryker writes the JSON of Stryker's mutation-testing report schema, version 2.
func (r *Report) WriteStryker(w io.Writer) error {
	type object = map[string]any
	files := make(object)
	for _, sheet := range r.sheets() {
		src := strings.TrimPrefix(r.Sources[sheet.Path], source.ByteOrderMark)
		lines := strings.Split(src, "\n")
		position := func(line, column int) object { // its viewer counts as JavaScript does
			text := lines[line-1]
			return object{"line": line, "column": 1 + len(utf16.Encode([]rune(text[:min(column-1, len(text))])))}
		}
		var mutants []object
		for _, m := range sheet.Mutants {
			mutant := object{
				"id": m.ID, "mutatorName": m.Operator, "status": stryker[m.Status], "statusReason": m.Verdict(),
				"location":    object{"start": position(m.Line, m.Column), "end": position(m.EndLine, m.EndColumn)},
				"description": cmp.Or(m.Detail, string(m.Operator)),
			}
			mutants = append(mutants, mutant)
			if m.Edits != nil {
				mutant["replacement"] = m.Edits[0].Text
			} else if m.Commands != nil {
				mutant["replacement"] = m.Commands[0].Mutated
			}
		}
		for _, u := range sheet.Untried {
			mutants = append(mutants, object{
				"id": u.ID, "mutatorName": u.Operator, "status": stryker[Pending], "statusReason": r.Extent(),
				"location": object{"start": position(u.Line, u.Column), "end": position(u.EndLine, u.EndColumn)},
			})
		}
		files[sheet.Path] = object{"language": "go", "source": src, "mutants": mutants}
	}
	report := object{
		"schemaVersion": "2", "projectRoot": r.Root, "files": files,
		"thresholds": object{"high": 80, "low": 60}, // which only choose the viewer's colours
		"framework":  object{"name": "rtsearch"},
	}
	if extent := r.Extent(); extent != "" {
		report["config"] = object{"extent": extent, "selection": r.Selection, "untried": r.NumUntried()} // the schema leaves its content open
	}
	return json.NewEncoder(w).Encode(report)
}
