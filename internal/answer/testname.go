package answer

import (
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
)

// nameTest fills in the test and the package of an answer, if the text is from a test binary. The entry of the
// answer's line may be nil.
//
// The test is that of the text's moment, since the line may have run once for all tests, as when it reads a file.
// But package testing prints a test's log later, from the goroutine of its parent or of no test.
func (s *scene) nameTest(a *Answer, line *entry) {
	if s.moment == nil {
		return
	}
	a.Package, a.Test = s.Program(s.moment).Table.Tested(), s.testOf(s.moment)
	if line == nil || line.Process != s.moment.Process {
		return
	}
	if test := s.testOf(line); a.Test == "" || strings.HasPrefix(test, a.Test+"/") {
		a.Test = test
	}
}

// testOf returns the name of the test that has made an entry, or "".
func (ix *index) testOf(e *entry) string {
	for _, named := range ix.byKind[record.TestName] {
		if named.Process == e.Process && named.Test == e.Test {
			return named.Name
		}
	}
	return ""
}
