package screen

import (
	"fmt"
	"strings"
)

// A keyStack holds a program's flags of the kitty keyboard protocol. A terminal
// has one such stack for each of its two screens.
type keyStack struct {
	base   int // the flags that were set before any push
	pushed []int
}

// maxPushed is more than terminals keep. They too forget the oldest entry.
const maxPushed = 64

func (s *keyStack) handlePush(flags int) {
	s.pushed = append(s.pushed[max(len(s.pushed)+1-maxPushed, 0):], flags)
}

func (s *keyStack) handlePop(n int) {
	if n > len(s.pushed) {
		*s = keyStack{}
		return
	}
	s.pushed = s.pushed[:len(s.pushed)-n]
}

func (s *keyStack) handleSet(flags, how int) {
	const add, remove = 2, 3
	top := &s.base
	if len(s.pushed) > 0 {
		top = &s.pushed[len(s.pushed)-1]
	}
	switch how {
	case add:
		*top |= flags
	case remove:
		*top &^= flags
	default:
		*top = flags
	}
}

// push returns the sequences that give a terminal this stack.
func (s *keyStack) push() string {
	var b strings.Builder
	if s.base != 0 {
		fmt.Fprintf(&b, "\x1b[=%d;1u", s.base)
	}
	for _, flags := range s.pushed {
		fmt.Fprintf(&b, "\x1b[>%du", flags)
	}
	return b.String()
}

// pop returns the sequences that undo those of push.
func (s *keyStack) pop() string {
	sequences := strings.Repeat("\x1b[<u", len(s.pushed))
	if s.base != 0 {
		sequences += "\x1b[=0;1u"
	}
	return sequences
}
