package suite

// This file sets up and reads the coverage file: the mapped file in which a test binary records its tests.
// The binary can write to the whole file, so no number in it is trusted as an index.

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A layout numbers the statements of a binary. In the coverage file, each test has a bit for each number.
// The bits of each package start at a whole byte.
type layout struct {
	binary         *instrument.Binary
	packages       []cover.Package
	statements     []*site.Site // nil for the bits that pad a package
	firstStatement map[*site.Package]int

	mu        sync.Mutex // guards callSites
	callSites map[caller]*site.Site
}

// A caller is the line from which an external call was made, and the function that the line called.
type caller struct {
	file, callee string
	line         int
}

func newLayout(binary *instrument.Binary) (*layout, error) {
	l := &layout{binary: binary, firstStatement: make(map[*site.Package]int), callSites: make(map[caller]*site.Site)}
	for _, p := range binary.Table.Packages() {
		l.firstStatement[p] = len(l.statements)
		l.packages = append(l.packages, cover.Package{
			First:  uint64(site.FirstID(p.Path)),
			Offset: uint64(len(l.statements) / 8),
		})
		for i := range p.Statements {
			l.statements = append(l.statements, &p.Statements[i])
		}
		padding := make([]*site.Site, 8-len(l.statements)%8)
		l.statements = append(l.statements, padding...)
	}
	if len(l.packages) > cover.MaxPackages {
		return nil, fmt.Errorf("there are more than %d packages in scope", cover.MaxPackages)
	}
	return l, nil
}

// createCoverageFile returns the file for one process. It tells the binary the layout, and which tests to run.
func (l *layout) createCoverageFile(options RunOptions) (*mapped.File[cover.File], error) {
	return mapped.Create(func(coverage *cover.File) {
		copy(coverage.Magic[:], cover.FileMagic)
		coverage.BitmapSize = uint64(len(l.statements) / 8)
		for _, p := range l.packages {
			*coverage.Package(p.First) = p
		}
		keys := coverage.Skipped.IDs[:min(len(options.Skipped), agent.MaxSites)]
		for i := range keys {
			keys[i] = cover.NameKey(options.Skipped[i])
		}
		slices.Sort(keys)
		coverage.Skipped.Len = uint64(len(keys))
		coverage.FailFast = options.FailFast
	})
}

// verdicts has the verdict for each phase in which a test has ended.
var verdicts = map[uint64]Verdict{cover.TestPassed: Passed, cover.TestFailed: Failed, cover.TestSkipped: Skipped}

// readText returns a copy of a text in the coverage file.
func readText(coverage *cover.File, span rt.Span) string {
	return string(cover.Slice[byte](coverage, span))
}

// readTests returns the tests of a process that has run for the given time, indexed as in the coverage file.
// The entry of a test that has not begun is nil. So is the first entry, which stands for
// the code outside the tests: that is returned as outside.
func (l *layout) readTests(coverage *cover.File, skipped []string, elapsed time.Duration) (tests []*Test, outside *Test) {
	repetitions := make(map[string]int)
	for _, name := range skipped {
		repetitions[name]++
	}
	outside = l.readTest(coverage, &coverage.Tests[0])
	tests = make([]*Test, min(coverage.LastTest+1, cover.MaxTests))
	var firstTime, lastTime int64
	for i := 1; i < len(tests); i++ {
		stored := &coverage.Tests[i]
		if stored.Phase == 0 {
			continue
		}
		firstTime = cmp.Or(firstTime, stored.Began)
		lastTime = max(lastTime, stored.Began, stored.Ended)

		t := l.readTest(coverage, stored)
		t.Duration = time.Duration(max(0, stored.Ended-stored.Began))
		t.id = testID{t.Name, repetitions[t.Name]}
		repetitions[t.Name]++
		if stored.Parent < uint64(i) && tests[stored.Parent] != nil {
			t.parent = tests[stored.Parent]
			t.parent.subtests = append(t.parent.subtests, t)
			t.id.repetition = t.parent.id.repetition
		}
		tests[i] = t
	}
	outside.Duration = elapsed - time.Duration(lastTime-firstTime)
	l.readExternalCalls(coverage, tests, outside)
	return tests, outside
}

// readTest returns a test with its name, its verdict and its statements.
func (l *layout) readTest(coverage *cover.File, stored *cover.Test) *Test {
	t := &Test{
		Name:    readText(coverage, stored.Name),
		Verdict: verdicts[stored.Phase],
		reached: make([]byte, len(l.statements)/8),
	}
	copy(t.reached, cover.Slice[byte](coverage, stored.Reached))
	return t
}

// readExternalCalls gives each test the external calls that it has made, in order.
func (l *layout) readExternalCalls(coverage *cover.File, tests []*Test, outside *Test) {
	// The calls form a list from the latest back. The bound on its length stops a damaged list that loops.
	const size = uint64(unsafe.Sizeof(cover.ExternalCall{}))
	var latestFirst []cover.ExternalCall
	for next := coverage.LastCall; next != 0 && uint64(len(latestFirst)) < cover.HeapSize/size; {
		stored := cover.Slice[cover.ExternalCall](coverage, rt.Span{At: next - 1, Len: size})
		if len(stored) == 0 {
			break
		}
		latestFirst = append(latestFirst, stored[0])
		next = stored[0].Previous
	}
	for _, stored := range slices.Backward(latestFirst) {
		from := caller{
			file:   readText(coverage, stored.File),
			callee: readText(coverage, stored.Callee),
			line:   int(stored.Line),
		}
		call := &ExternalCall{Backend: stored.Backend, Text: readText(coverage, stored.Text), Site: l.callSite(from)}
		// The details are the driver and then the arguments, each followed by a zero byte.
		if details := strings.Split(readText(coverage, stored.Details), "\x00"); len(details) > 1 {
			call.Driver = details[0]
			call.Arguments = details[1 : len(details)-1]
		}
		t := outside
		if stored.Test < uint64(len(tests)) && tests[stored.Test] != nil {
			t = tests[stored.Test]
		}
		t.calls = append(t.calls, call)
	}
}

// callSite returns the site of a caller, or nil if it has no file. Equal callers get the same pointer.
func (l *layout) callSite(from caller) *site.Site {
	l.mu.Lock()
	defer l.mu.Unlock()
	if from.file != "" && l.callSites[from] == nil {
		frame := match.Frame{File: l.binary.Source(from.file), Line: from.line}
		l.callSites[from] = new(match.Call(l.binary.Table, frame, match.FunctionName(from.callee)))
	}
	return l.callSites[from]
}
