package remote

import (
	"unsafe"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
)

// rawCommand has the layout of [agent.Command], with no pointers.
type rawCommand struct {
	path, dir   span
	complete, _ uint64
}

// This fails to compile if the two types differ in size.
var _ [unsafe.Sizeof(agent.Command{})]byte = [unsafe.Sizeof(rawCommand{})]byte{}

// StartsProcesses reports whether the program has the code to start another process.
func (a *Agent) StartsProcesses() bool { return a.commandsAddr != 0 }

// NewCommands returns the executables that the program has started for the first
// time since the last call. The caller must hold the debugger's lock.
func (a *Agent) NewCommands(target *proc.Target) ([]agent.Command, error) {
	var commands []agent.Command
	memory := target.Memory()
	for ; a.StartsProcesses() && !a.calledExec && a.knownCommands < agent.MaxCommands; a.knownCommands++ {
		raw, err := read[rawCommand](memory, a.commandsAddr+uint64(a.knownCommands)*uint64(unsafe.Sizeof(rawCommand{})))
		if err != nil {
			return nil, err
		}
		if raw.complete == 0 {
			break
		}
		joined := text{memory: memory, parts: []span{raw.dir, raw.path}}
		both, err := joined.read(0, joined.len())
		if err != nil {
			return nil, err
		}
		commands = append(commands, agent.Command{Dir: both[:raw.dir.len], Path: both[raw.dir.len:]})
	}
	return commands, nil
}
