package session

import (
	"go/constant"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/daemon/api"
)

// maxTestName is how many bytes of a test's name are read.
const maxTestName = 4 << 10

// nameTest fills in the test and the package of a thread's match, if the process runs tests.
func (s *Session) nameTest(m *api.Match, target *proc.Target, thread proc.Thread) {
	m.Package = s.binary.Table.Tested()
	if m.Package == "" {
		return
	}
	g, _ := proc.GetG(thread)
	if g == nil {
		return
	}
	scope := proc.FrameToScope(target, target.Memory(), g, 0, proc.Stackframe{})
	// The value is unknown if the goroutine belongs to no test, so that the pointer is nil.
	read := func(field string) constant.Value {
		v, err := scope.EvalExpression("runtime.curg."+rt.TestField+"."+field, proc.LoadConfig{MaxStringLen: maxTestName})
		if err != nil || v.Value == nil {
			return constant.MakeUnknown()
		}
		return v.Value
	}
	if !constant.BoolVal(read("Ended")) {
		m.Test = constant.StringVal(read("Name"))
	}
}
