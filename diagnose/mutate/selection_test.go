package mutate

import (
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// safeLine matches a line of source that the web page shows as safe. Its group is the line's number.
var safeLine = regexp.MustCompile(`class="line (?:killed|timeout)"><i>(\d+)<`)

func TestReportOnSomeMutantsSaysSo(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "reuse")
	whole := s.run(Config{})
	if notice := whole.UntriedNotice(); notice != "" {
		t.Fatalf("the report on all mutants has the notice %q", notice)
	}
	for part, config := range map[string]Config{
		"a sample (--sample 5 --seed 0)":               {Sample: 5},
		"shard 1/2:":                                   {Shard: Shard{Index: 1, Count: 2}},
		"shard 2/2 of a sample":                        {Sample: 9, Shard: Shard{Index: 2, Count: 2}},
		"a part of the mutants (--operators negation)": {Operators: []site.Operator{site.Negation}},
		"a part of the mutants (--id ":                 {IDs: []string{whole.Mutants[0].ID}},
	} {
		report := storeAndRead(t, s.run(config))
		want := len(whole.Mutants) - len(report.Mutants)
		if report.numUntried() != want || len(report.Untried) != want {
			t.Errorf("%s: %d mutants are untried and %d are listed, want %d", part, report.numUntried(), len(report.Untried), want)
		}
		checkPageShowsUntried(t, report, "This is only "+part)
		checkStrykerShowsUntried(t, report, "This is only "+part)
	}
}

// checkPageShowsUntried checks that the web page has the notice, and shows no line with an untried mutant as
// safe.
func checkPageShowsUntried(t *testing.T, report *Report, notice string) {
	t.Helper()
	var page strings.Builder
	must(t, report.WriteHTML(&page))
	if !strings.Contains(page.String(), notice) {
		t.Errorf("the page lacks %q", notice)
	}
	isSafe := make(map[string]bool)
	for _, match := range safeLine.FindAllStringSubmatch(page.String(), -1) {
		isSafe[match[1]] = true
	}
	for _, u := range report.Untried {
		if isSafe[strconv.Itoa(u.Line)] {
			t.Errorf("%s: line %d is shown as safe", notice, u.Line)
		}
	}
}

// checkStrykerShowsUntried checks that Stryker's JSON lists each untried mutant as pending, with the notice.
func checkStrykerShowsUntried(t *testing.T, report *Report, notice string) {
	t.Helper()
	var stryker strings.Builder
	must(t, report.WriteStryker(&stryker))
	pending := strings.Count(stryker.String(), `"status":"Pending","statusReason":"`+notice)
	if pending != len(report.Untried) {
		t.Errorf("%d mutants are pending with %q, want %d:\n%s", pending, notice, len(report.Untried), &stryker)
	}
}
