package screen

import (
	"fmt"
	"strings"
)

// A keyStack holds a program's flags of the kitty keyboard protocol. A terminal
// has one such stack for each of its two screens.
type keyStack struct {
	base   int   // the flags that were set before any push
	pushed []int // the flags of each push, oldest first
}

// maxPushed is more entries than terminals keep. Like a terminal, a full stack forgets its oldest entry.
const maxPushed = 64

// handlePush acts on "CSI > FLAGS u".
func (s *keyStack) handlePush(flags int) {
	s.pushed = append(s.pushed[max(len(s.pushed)+1-maxPushed, 0):], flags)
}

// handlePop acts on "CSI < N u".
func (s *keyStack) handlePop(n int) {
	if n > len(s.pushed) {
		*s = keyStack{}
		return
	}
	s.pushed = s.pushed[:len(s.pushed)-n]
}

// handleSet acts on "CSI = FLAGS ; HOW u", which changes the top entry.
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

// set returns the sequences that give a terminal this stack.
func (s *keyStack) set() string {
	var b strings.Builder
	if s.base != 0 {
		fmt.Fprintf(&b, "\x1b[=%d;1u", s.base)
	}
	for _, flags := range s.pushed {
		fmt.Fprintf(&b, "\x1b[>%du", flags)
	}
	return b.String()
}

// reset returns the sequences that undo [keyStack.set].
func (s *keyStack) reset() string {
	sequences := strings.Repeat("\x1b[<u", len(s.pushed))
	if s.base != 0 {
		sequences += "\x1b[=0;1u"
	}
	return sequences
}
