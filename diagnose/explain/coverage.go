package explain

import (
	"math/bits"

	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// A branchOutcome is a branch of the program together with one of its two results. It can be the key of a map.
type branchOutcome struct {
	branch *site.Branch
	result bool
}

// isSwitchTag reports whether the branch is the value that a switch statement examines.
// Such a branch has one operand, and its result means nothing.
func (o branchOutcome) isSwitchTag() bool {
	return o.branch.Kind == site.NumberTag || o.branch.Kind == site.TextTag
}

// hasTextOperands reports whether the probe of the branch records texts.
func (o branchOutcome) hasTextOperands() bool {
	return o.branch.Kind == site.ComparesText || o.branch.Kind == site.TextTag
}

// hasNumberOperands reports whether the probe of the branch records numbers.
func (o branchOutcome) hasNumberOperands() bool {
	return o.branch.Kind == site.ComparesNumber || o.branch.Kind == site.NumberTag
}

// An observation says that an outcome has occurred in a run.
type observation struct {
	branchOutcome
	countBits   int  // the bit length of the number of times that it has occurred
	bothResults bool // the branch has also had the other result in this run
	// samples has the operands of the first few evaluations of the branch, whatever their result, and ends with
	// the latest evaluation. Only a detailed run has samples.
	samples []branch.Sample
}

// A coverage says which outcomes have occurred in a run.
type coverage struct {
	observations []observation // in the order in which their branches were first evaluated
	lastBranch   *site.Branch  // the branch that was evaluated last, or nil
}

// readCoverage reads the branch file of a run that has ended. It checks every count and id in the file,
// because a faulty program can overwrite any part of it.
func readCoverage(file *branch.File, table *site.Table, withSamples bool) coverage {
	c := coverage{lastBranch: table.Branch(site.ID(file.Latest))}
	for i := range min(file.Len, branch.MaxBranches) {
		stored := &file.Branches[i]
		condition := table.Branch(site.ID(stored.ID))
		if condition == nil {
			continue
		}
		for result, count := range stored.Counts {
			if count == 0 {
				continue
			}
			seen := observation{
				branchOutcome: branchOutcome{branch: condition, result: result == 1},
				countBits:     bits.Len64(count),
				bothResults:   stored.Counts[1-result] > 0,
			}
			if withSamples && condition.Kind != site.Outcome && condition.Kind != site.Case {
				sampleCount := min(stored.Counts[0]+stored.Counts[1], branch.MaxSamples)
				seen.samples = append(seen.samples, stored.Samples[:sampleCount]...)
			}
			c.observations = append(c.observations, seen)
		}
	}
	return c
}

// countEvaluations returns how often a run has evaluated branches so far, all together.
func countEvaluations(file *branch.File) (total uint64) {
	for i := range min(file.Len, branch.MaxBranches) {
		total += file.Branches[i].Counts[0] + file.Branches[i].Counts[1]
	}
	return total
}

// outcomes returns the set of the outcomes that have occurred.
func (c coverage) outcomes() map[branchOutcome]bool {
	outcomes := make(map[branchOutcome]bool)
	for _, seen := range c.observations {
		outcomes[seen.branchOutcome] = true
	}
	return outcomes
}

// textOperand returns operand i of a sample of texts. A long operand is cut to branch.MaxOperand bytes.
func textOperand(sample branch.Sample, i int) string {
	length := min(uint64(sample.Numbers[i]), branch.MaxOperand)
	return string(sample.Texts[i][:length])
}
