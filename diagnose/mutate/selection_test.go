package mutate

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

var safeLine = regexp.MustCompile(`class="line (?:killed|timeout)"><i>(\d+)<`)

// safeLines returns the numbers of the lines that a report's page shows as safe, and the page.
func (m module) safeLines(report *Report) (numbers map[string]bool, page string) {
	var html strings.Builder
	m.check(report.WriteHTML(&html))
	numbers = make(map[string]bool)
	for _, match := range safeLine.FindAllStringSubmatch(html.String(), -1) {
		numbers[match[1]] = true
	}
	return numbers, html.String()
}

func TestPartialReportSaysSo(t *testing.T) {
	m := newModule(t)
	whole := m.run("reuse", Config{})

	if whole.UntriedNotice() != "" {
		t.Fatalf("the whole has the extent %q", whole.UntriedNotice())
	}
	for want, config := range map[string]Config{
		"a sample (--sample 5 --seed 0)":               {Sample: 5},
		"shard 1/2:":                                   {Shard: Shard{Index: 1, Count: 2}},
		"shard 2/2 of a sample":                        {Sample: 9, Shard: Shard{Index: 2, Count: 2}},
		"a part of the mutants (--operators negation)": {Operators: []site.Operator{site.Negation}},
		"a part of the mutants (--id ":                 {IDs: []string{whole.Mutants[0].ID}},
	} {
		report := m.throughJSON(m.run("reuse", config))
		if report.numUntried() != len(whole.Mutants)-len(report.Mutants) || len(report.Untried) != report.numUntried() {
			t.Errorf("%s: %d are untried, and %d are listed", want, report.numUntried(), len(report.Untried))
		}
		lines, page := m.safeLines(report)
		for _, u := range report.Untried {
			if lines[strconv.Itoa(u.Line)] {
				t.Errorf("%s: line %d is shown as safe", want, u.Line)
			}
		}
		var stryker strings.Builder
		m.check(report.WriteStryker(&stryker))
		if !strings.Contains(page, "This is only "+want) || strings.Count(stryker.String(), `"status":"Pending","statusReason":"This is only `+want) != len(report.Untried) {
			t.Errorf("the page or the JSON for Stryker lacks %q:\n%s", want, &stryker)
		}
	}
}
