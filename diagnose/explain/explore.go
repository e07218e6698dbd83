package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent/branch"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// The exploration looks for failing inputs without regard to the condition, as a coverage-guided fuzzer does.
// It studies each input that adds to the coverage, and proposes changes that may take a branch the other way.

// explore returns n inputs to try next. Up to half are proposals, and the others are random mutations.
func (s *search) explore(n int) []string {
	const maxStudied = 4
	o := s.oracle
	for range min(len(o.novelInputs), maxStudied) {
		newest := o.novelInputs[len(o.novelInputs)-1]
		o.novelInputs = o.novelInputs[:len(o.novelInputs)-1]
		s.study(newest)
	}
	remaining := max(0, len(s.proposals)-n/2)
	inputs := slices.Clone(s.proposals[remaining:])
	s.proposals = s.proposals[:remaining]
	return append(inputs, s.mutations(n-len(inputs))...)
}

// study makes a detailed run of an input, and adds to the hints, the corpus and the proposals.
func (s *search) study(input string) {
	result := s.oracle.runDetailed(input)
	if result == nil {
		return
	}
	s.learnHints(result)
	if len(input) > maxWorkingSize {
		return
	}
	s.corpus = append(s.corpus, input)
	var proposals []string
	bytesLeft := 16 << 20 // limits the memory that the proposals take
	for _, seen := range slices.Backward(result.coverage.observations) {
		if bytesLeft <= 0 || !s.isWorthFlipping(seen) {
			continue
		}
		for _, proposal := range s.propose(input, seen) {
			proposals = append(proposals, proposal)
			bytesLeft -= len(proposal)
		}
	}
	// A long input can put an index out of range, with no branch that hints at it.
	for _, filler := range []string{"0", "a", lastByte(input)} {
		proposals = append(proposals, input+strings.Repeat(filler, s.hints.longRun()))
	}
	proposals = s.oracle.unknownInputs(proposals)
	s.shuffle(proposals)
	s.proposals = append(s.proposals, firstN(proposals, s.oracle.batchSize())...)
}

// isWorthFlipping reports whether more could be learned by taking a branch the other way. That is so if few runs
// have done it, or if the branch compares with several texts, each of which may lead somewhere else.
func (s *search) isWorthFlipping(seen observation) bool {
	const enoughRuns = 50
	if seen.branch.Kind == site.Case {
		return false // the tag of the switch has the operand
	}
	other := s.oracle.outcomes[branchOutcome{branch: seen.branch, result: !seen.result}]
	return other == nil || other.failed+other.passed < enoughRuns || len(seen.branch.Texts) > 1
}

// propose returns changes of an input that may take a branch the other way. It guesses where in the input the
// branch's first operand has come from, and puts there the values that the operand is compared with.
func (s *search) propose(input string, seen observation) (proposals []string) {
	texts, numbers := seen.comparedValues()
	maxValues := 1 + maxWorkingSize/(1+len(input)) // each proposal is a copy of the input
	texts = firstN(slices.DeleteFunc(texts, s.satisfiesQuery), maxValues)
	numbers = firstN(numbers, maxValues)
	for _, text := range texts {
		proposals = append(proposals, text, text+input, input+text)
	}
	for _, sample := range seen.samples {
		switch {
		case seen.hasTextOperands():
			for _, text := range texts {
				proposals = append(proposals, proposeText(input, textOperand(sample, 0), text)...)
			}
		case seen.hasNumberOperands():
			for _, n := range numbers {
				proposals = append(proposals, s.proposeNumber(input, sample.Numbers[0], n)...)
			}
		}
	}
	return proposals
}

// proposeText returns changes of an input that make an operand equal to a text, start with it, or end with it.
func proposeText(input, operand, text string) []string {
	proposals := replaceFirstOrLast(input, operand, text)
	if len(operand) < branch.MaxOperand { // or else only the start of the operand is known
		proposals = append(proposals, replaceFirstOrLast(input, operand, text+operand)...)
		proposals = append(proposals, replaceFirstOrLast(input, operand, operand+text)...)
	}
	return proposals
}

// proposeNumber returns changes of an input that move an operand to a bound, or next to it.
// The operand may be a decimal number in the input, one of its bytes, or the length of a part of it.
func (s *search) proposeNumber(input string, operand, bound int64) (proposals []string) {
	for _, wanted := range []int64{bound - 1, bound, bound + 1} {
		oldDigits, newDigits := strconv.FormatInt(operand, 10), strconv.FormatInt(wanted, 10)
		proposals = append(proposals, replaceFirstOrLast(input, oldDigits, newDigits)...)
		if uint64(operand) < 256 && uint64(wanted) < 256 {
			oldByte, newByte := string([]byte{byte(operand)}), string([]byte{byte(wanted)})
			proposals = append(proposals, replaceFirstOrLast(input, oldByte, newByte)...)
		}
	}
	if operand < 0 || bound-operand < 0 || bound-operand >= maxWorkingSize {
		return proposals
	}
	missing := int(bound - operand)
	for _, filler := range []string{"a", "0", lastByte(input)} {
		proposals = append(proposals, input+strings.Repeat(filler, missing), input+strings.Repeat(filler, missing+1))
	}
	from, to := s.randomRange(input)
	repeated := strings.Repeat(input[from:min(to, from+4)], missing+1)
	return append(proposals, input[:from]+repeated+input[from:])
}

// replaceFirstOrLast returns two changes of an input: with the first occurrence of old replaced, and with the
// last. It returns nil if old does not occur.
func replaceFirstOrLast(input, old, replacement string) (changed []string) {
	for _, at := range []int{strings.Index(input, old), strings.LastIndex(input, old)} {
		if at >= 0 {
			changed = append(changed, input[:at]+replacement+input[at+len(old):])
		}
	}
	return changed
}
