package remote

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// ErrorTrap is the function that the agent calls for an error at one of the sites of [Agent.SetFailingSites].
// Its arguments are "site", the site's id, and "err", a pointer to the error.
const ErrorTrap = agent.ImportPath + ".errorTrap"

// SetFailingSites makes the agent call [ErrorTrap] when one of some error sites yields an error. The ids must be sorted.
func (a *Agent) SetFailingSites(ids []site.ID) error {
	if a.calledExec {
		return ErrReplaced
	}
	group, unlock := a.debugger.LockTargetGroup()
	defer unlock()
	address, err := variableAddr(group.Selected, "failingSites")
	if err != nil {
		return err
	}
	var set *rt.SortedSet
	memory := group.Selected.Memory()
	if len(ids) > 0 {
		if _, err := memory.WriteMemory(address+uint64(unsafe.Offsetof(set.IDs)), bytesOf(ids)); err != nil {
			return err
		}
	}
	_, err = memory.WriteMemory(address+uint64(unsafe.Offsetof(set.Len)), bytesOf([]uint64{uint64(len(ids))}))
	return err
}
