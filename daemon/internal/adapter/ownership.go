package adapter

// Delve's server knows of only one client. It tells by their names which breakpoints a request replaces, so one editor's
// request would remove another's breakpoints. Between requests, each name therefore has a prefix for its editor.

import (
	"fmt"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/internal/session"
)

// delveNamePrefixes lists the starts of the names that Delve's server gives breakpoints on lines and on functions.
var delveNamePrefixes = []string{"sourceBp ", "functionBreakpoint "}

// showOwnBreakpoints lets Delve's server find the breakpoints of this client, until hide is called.
func (a *adapter) showOwnBreakpoints(s *session.Session) (hide func()) {
	owner := fmt.Sprintf("editor %p: ", a)
	renameBreakpoints(s, func(name string) string { return strings.TrimPrefix(name, owner) })
	return func() {
		renameBreakpoints(s, func(name string) string {
			for _, prefix := range delveNamePrefixes {
				if strings.HasPrefix(name, prefix) {
					return owner + name
				}
			}
			return name
		})
	}
}

func renameBreakpoints(s *session.Session, rename func(string) string) {
	group, unlock := s.Debugger().LockTargetGroup()
	defer unlock()
	for _, breakpoint := range group.LogicalBreakpoints {
		breakpoint.Name = rename(breakpoint.Name)
	}
}
