package suite

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A layout numbers the statements of a binary, as the bits of each test's row.
type layout struct {
	binary     *instrument.Binary
	units      []agent.Unit
	statements []*site.Site // nil between packages
	offsets    map[*site.Package]int

	mu    sync.Mutex
	calls map[caller]*site.Site
}

type caller struct {
	file, callee string
	line         int
}

func newLayout(binary *instrument.Binary) (*layout, error) {
	l := &layout{binary: binary, offsets: make(map[*site.Package]int), calls: make(map[caller]*site.Site)}
	for _, p := range binary.Table.Packages() {
		l.offsets[p] = len(l.statements)
		l.units = append(l.units, agent.Unit{First: uint64(site.FirstID(p.Path)), Offset: uint64(len(l.statements) / 8)})
		for i := range p.Statements {
			l.statements = append(l.statements, &p.Statements[i])
		}
		l.statements = append(l.statements, make([]*site.Site, 8-len(l.statements)%8)...)
	}
	if len(l.units) > agent.MaxUnits {
		return nil, fmt.Errorf("there are more than %d packages in scope", agent.MaxUnits)
	}
	return l, nil
}

// open readies an empty ledger.
func (l *layout) open(ledger *agent.Ledger, skipped []string) {
	copy(ledger.Magic[:], agent.LedgerMagic)
	ledger.RowSize = uint64(len(l.statements) / 8)
	for _, u := range l.units {
		*ledger.Unit(u.First) = u
	}
	keys := ledger.Skipped.IDs[:min(len(skipped), agent.MaxSites)]
	for i := range keys {
		keys[i] = agent.NameKey(skipped[i])
	}
	slices.Sort(keys)
	ledger.Skipped.Len = uint64(len(keys))
}

var verdicts = map[uint64]Verdict{agent.TestPassed: Passed, agent.TestFailed: Failed, agent.TestSkipped: Skipped}

// read returns the tests in a ledger, by their index there. Each that has not begun is nil, as is the first.
// The program can write to all of the ledger, so no number in it is trusted as an index.
func (l *layout) read(ledger *agent.Ledger, skipped []string, took time.Duration) (tests []*Test, outside *Test) {
	text := func(s agent.Span) string { return string(agent.Entries[byte](ledger, s)) }
	tests = make([]*Test, min(ledger.LastTest+1, agent.MaxTests))
	turns := make(map[string]int)
	for _, name := range skipped {
		turns[name]++
	}
	var began, ended int64
	for i := range tests {
		stored := &ledger.Tests[i]
		if stored.Phase == 0 && i > 0 {
			continue
		}
		t := &Test{Name: text(stored.Name), Verdict: verdicts[stored.Phase], reached: make([]byte, len(l.statements)/8)}
		copy(t.reached, agent.Entries[byte](ledger, stored.Reached))
		if i == 0 {
			outside = t
			continue
		}
		t.Took = time.Duration(max(0, stored.Ended-stored.Began))
		began, ended = cmp.Or(began, stored.Began), max(ended, stored.Began, stored.Ended)
		tests[i], t.id = t, identity{t.Name, turns[t.Name]}
		turns[t.Name]++
		if stored.Parent < uint64(i) && tests[stored.Parent] != nil {
			t.parent = tests[stored.Parent]
			t.parent.children, t.id.turn = append(t.parent.children, t), t.parent.id.turn
		}
	}
	const size = uint64(unsafe.Sizeof(agent.Command{}))
	var commands []agent.Command
	for next := ledger.Commands; next != 0 && uint64(len(commands)) < agent.LedgerHeap/size; {
		stored := agent.Entries[agent.Command](ledger, agent.Span{At: next - 1, Len: size})
		if len(stored) == 0 {
			break
		}
		commands, next = append(commands, stored[0]), stored[0].Previous
	}
	for _, stored := range slices.Backward(commands) {
		sender := outside
		if stored.Test < uint64(len(tests)) && tests[stored.Test] != nil {
			sender = tests[stored.Test]
		}
		c := &Command{Medium: stored.Medium, Text: text(stored.Text), Call: l.call(caller{text(stored.File), text(stored.Callee), int(stored.Line)})}
		if details := strings.Split(text(stored.Details), "\x00"); len(details) > 1 {
			c.Driver, c.Arguments = details[0], details[1:len(details)-1]
		}
		sender.commands = append(sender.commands, c)
	}
	outside.Took = took - time.Duration(ended-began)
	return tests, outside
}

func (l *layout) call(from caller) *site.Site {
	l.mu.Lock()
	defer l.mu.Unlock()
	if from.file != "" && l.calls[from] == nil {
		l.calls[from] = new(match.Call(l.binary.Table, match.Frame{File: l.binary.Source(from.file), Line: from.line}, match.FunctionName(from.callee)))
	}
	return l.calls[from]
}
