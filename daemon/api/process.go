package api

// A Process is a descendant of the program's first process.
type Process struct {
	PID     int      `json:"pid"`
	Command []string `json:"command"` // the name and the arguments that it was started with
}

// NoProbedProcess is the sentence for a [Program.Command] that has started no probed process.
const NoProbedProcess = "no probed process has run: the command must start a Go program that it has built with the go " +
	"command of its PATH, or one from 'rtsearch build', and must pass its environment on"

// An UnsearchedChild is an executable that the program has run in a child process, where it was not searched.
type UnsearchedChild struct {
	Path   string `json:"path"`
	Reason string `json:"reason"` // a few words for people, such as "no probes"
}
