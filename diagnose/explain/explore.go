package explain

import (
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// An explorer looks for failing inputs with no regard to the condition.
type explorer struct {
	corpus    []string // inputs that have each taken a new step
	proposals []string // what their branches suggest, the latest last
}

// maxExplored bounds the inputs that are changed, and the seeds.
const maxExplored = 1 << 17

// study runs an input in detail, for its hints and for the inputs that would take its branches the other way.
func (s *search) study(input string) {
	r := s.inspect(input)
	if r == nil {
		return
	}
	if s.learn(r); len(input) > maxExplored {
		return
	}
	s.corpus = append(s.corpus, input)
	var proposals []string
	room := 16 << 20 // in bytes
	for _, step := range slices.Backward(r.path.steps) {
		if room > 0 && s.isUndecided(step) {
			for _, proposal := range s.propose(input, step) {
				proposals, room = append(proposals, proposal), room-len(proposal)
			}
		}
	}
	// An index can be out of range with no branch before it.
	for _, filler := range []string{"0", "a", input[max(0, len(input)-1):]} {
		proposals = append(proposals, input+strings.Repeat(filler, s.longest()))
	}
	proposals = slices.DeleteFunc(slices.Compact(slices.Sorted(slices.Values(proposals))), s.isKnown)
	s.random.Shuffle(len(proposals), func(i, j int) { proposals[i], proposals[j] = proposals[j], proposals[i] })
	s.proposals = append(s.proposals, proposals[:min(len(proposals), s.batch())]...)
}

// isUndecided reports whether it is not known yet what the other outcome of a step leads to.
func (s *search) isUndecided(step step) bool {
	other := s.tallies[turn{step.Branch, !step.outcome}]
	return step.Kind != site.Case && (other == nil || other.failed+other.passed < 50 || len(step.Texts) > 1)
}

// propose returns changes of an input that put what a step wants where its operand has come from.
func (s *search) propose(input string, step step) (inputs []string) {
	texts, numbers := step.wanted()
	texts = slices.DeleteFunc(texts, s.isSought)
	if most := 1 + maxExplored/(1+len(input)); max(len(texts), len(numbers)) > most { // each proposal is a copy
		texts, numbers = texts[:min(len(texts), most)], numbers[:min(len(numbers), most)]
	}
	for _, text := range texts {
		inputs = append(inputs, text, text+input, input+text)
	}
	for _, sample := range step.samples {
		if step.hasTexts() {
			for _, text := range texts {
				inputs = append(inputs, replacements(input, operand(sample, 0), text)...)
				if seen := operand(sample, 0); len(seen) < agent.MaxOperand {
					inputs = append(inputs, slices.Concat(replacements(input, seen, text+seen), replacements(input, seen, seen+text))...)
				}
			}
		} else if step.hasNumbers() {
			for _, n := range numbers {
				inputs = append(inputs, s.approach(input, sample.Numbers[0], n)...)
			}
		}
	}
	return inputs
}

// approach takes a number for a value, a byte and a length in turn, and moves that to a bound.
func (s *search) approach(input string, seen, bound int64) (inputs []string) {
	for _, wanted := range []int64{bound - 1, bound, bound + 1} {
		inputs = append(inputs, replacements(input, strconv.FormatInt(seen, 10), strconv.FormatInt(wanted, 10))...)
		if uint64(seen|wanted) < 256 {
			inputs = append(inputs, replacements(input, string([]byte{byte(seen)}), string([]byte{byte(wanted)}))...)
		}
	}
	if more := bound - seen; seen >= 0 && more >= 0 && more < maxExplored {
		from, to := s.stretch(input)
		for _, filler := range []string{"a", "0", input[max(0, len(input)-1):]} {
			inputs = append(inputs, input+strings.Repeat(filler, int(more)), input+strings.Repeat(filler, int(more)+1))
		}
		inputs = append(inputs, input[:from]+strings.Repeat(input[from:min(to, from+4)], int(more)+1)+input[from:])
	}
	return inputs
}

// replacements returns an input with the first, and with the last, of a text replaced.
func replacements(input, old, next string) (inputs []string) {
	for _, at := range []int{strings.Index(input, old), strings.LastIndex(input, old)} {
		if at >= 0 {
			inputs = append(inputs, input[:at]+next+input[at+len(old):])
		}
	}
	return inputs
}

// explore returns the inputs to try next: those that have been proposed, and random ones.
func (s *search) explore(n int) []string {
	for range min(len(s.novel), 4) {
		input := s.novel[len(s.novel)-1]
		s.novel = s.novel[:len(s.novel)-1]
		s.study(input)
	}
	rest := max(0, len(s.proposals)-n/2)
	inputs := slices.Clone(s.proposals[rest:])
	s.proposals = s.proposals[:rest]
	return append(inputs, s.mutants(n-len(inputs))...)
}
