package explain

import (
	"math/bits"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A turn is one outcome of a branch.
type turn struct {
	*site.Branch
	outcome bool
}

// A step is a turn that a run has taken.
type step struct {
	turn
	magnitude int            // the number of bits in how often
	mixed     bool           // its branch has had the other outcome too
	samples   []agent.Sample // of its branch, with the latest last; only in a detailed run
}

// A path is the steps of a run, in the order in which their branches were first evaluated.
type path struct {
	steps  []step
	latest *site.Branch
}

// readPath trusts no number in a logbook, since the program can write to all of it.
func readPath(l *agent.Logbook, table *site.Table, detailed bool) path {
	p := path{latest: table.Branch(site.ID(l.Latest))}
	for i := range min(l.Len, agent.MaxBranches) {
		stored := &l.Branches[i]
		branch := table.Branch(site.ID(stored.ID))
		for outcome, count := range stored.Counts {
			if count == 0 || branch == nil {
				continue
			}
			s := step{turn: turn{branch, outcome == 1}, magnitude: bits.Len64(count), mixed: stored.Counts[1-outcome] > 0}
			if detailed && branch.Kind != site.Outcome && branch.Kind != site.Case {
				s.samples = append(s.samples, stored.Samples[:min(stored.Counts[0]+stored.Counts[1], agent.MaxSamples)]...)
			}
			p.steps = append(p.steps, s)
		}
	}
	return p
}

func evaluations(l *agent.Logbook) (n uint64) {
	for i := range min(l.Len, agent.MaxBranches) {
		n += l.Branches[i].Counts[0] + l.Branches[i].Counts[1]
	}
	return n
}

func (p path) turns() map[turn]bool {
	turns := make(map[turn]bool)
	for _, s := range p.steps {
		turns[s.turn] = true
	}
	return turns
}

func (t turn) isTag() bool      { return t.Kind == site.NumberTag || t.Kind == site.TextTag }
func (t turn) hasTexts() bool   { return t.Kind == site.ComparesText || t.Kind == site.TextTag }
func (t turn) hasNumbers() bool { return t.Kind == site.ComparesNumber || t.Kind == site.NumberTag }

// operand returns the start of one that is a text.
func operand(s agent.Sample, i int) string {
	return string(s.Texts[i][:min(uint64(s.Numbers[i]), agent.MaxOperand)])
}
