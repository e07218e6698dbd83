package report

import (
	"fmt"
	"path/filepath"
	"slices"

	"github.com/charmbracelet/x/ansi"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// maxCommandWidth is how many columns the command line of a process may take.
const maxCommandWidth = 60

// inProcess returns words such as " in process 412 (shop -worker 2)", or "" for the first process of a program.
func inProcess(p *api.Process) string {
	if p == nil {
		return ""
	}
	words := fmt.Sprintf(" in process %d", p.PID)
	if len(p.Command) == 0 {
		return words
	}
	command := slices.Clone(p.Command)
	command[0] = filepath.Base(command[0])
	return words + " (" + ansi.Truncate(render.Escape(shell.Join(command...)), maxCommandWidth, "…") + ")"
}
