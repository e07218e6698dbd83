package explain

import (
	"math"
	"slices"
	"sort"
	"strings"
)

// unguarded is the guard of a program that has none.
const unguarded = math.MaxInt

// findGuard returns the length in bytes beyond which no input seems to fail, as after a check of len(input).
// The places of a condition cannot share one bound, so the search keeps below it, and it is stated beside the condition.
// Where only one place can grow, that takes the bound itself.
func (s *search) findGuard() int {
	const most, beyond = 40, 60_000 // which is below the limit of a bufio.Scanner
	parts := s.Split(s.seed)
	var pads []func(length int) string
	var grown []string
	for i := 0; i <= len(parts) && len(parts) < beyond && !s.ended(); i++ {
		if i > most/2 && i < len(parts)-most/2 {
			continue
		}
		before, after := strings.Join(parts[:i], ""), strings.Join(parts[i:], "")
		for _, filler := range []string{before[max(0, len(before)-1):], "~", "0"} {
			pad := func(length int) string { return before + strings.Repeat(filler, length-len(s.seed)) + after }
			once := pad(len(s.seed) + 1)
			if filler == "" || !s.fails(once) {
				continue
			} else if s.fails(pad(max(beyond, len(s.seed)))) {
				return unguarded
			} else if !slices.Contains(grown, once) {
				pads, grown = append(pads, pad), append(grown, once)
			}
			if filler == "~" { // a digit would only fill the same place
				break
			}
		}
	}
	if len(pads) < 2 {
		return unguarded
	}
	guard := len(s.seed) + sort.Search(beyond-len(s.seed), func(more int) bool { return !s.fails(pads[0](len(s.seed) + more + 1)) })
	for _, pad := range pads {
		if !s.fails(pad(guard)) || s.fails(pad(guard+1)) {
			return unguarded
		}
	}
	var records []string // it may be the bound of one line or field
	for _, separator := range slices.Concat([]string{"\n", " ", ",", ";", "&"}, s.tokens[:min(len(s.tokens), most)]) {
		records = append(records, strings.Repeat(s.seed+separator, guard/len(s.seed+separator)+1)+s.seed)
	}
	if len(s.Input.Text) > guard || slices.Contains(s.whichFail(records), true) || s.ended() {
		return unguarded
	}
	return guard
}

// fitting returns the inputs that are within the guard.
func (s *search) fitting(inputs []string) []string {
	return slices.DeleteFunc(inputs, func(input string) bool { return len(input) > s.guard })
}
