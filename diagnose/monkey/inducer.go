package monkey

import (
	"strings"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
)

// An Inducer is a family of faults. Each monkey has one inducer. docs/monkey.md describes the faults.
type Inducer string

const (
	inducerNone      Inducer = "none"      // no faults; the requests only come in another order
	inducerInput     Inducer = "input"     // one input is invalid
	inducerImpatient Inducer = "impatient" // the client disconnects, repeats its request, or sends another
	inducerReply     Inducer = "reply"     // another server gives an odd reply
	inducerNetwork   Inducer = "network"
	inducerDatabase  Inducer = "database"
	inducerFile      Inducer = "file"
	inducerClock     Inducer = "clock"
)

// Inducers lists all inducers. An inducer's index is part of the seed of its monkeys.
var Inducers = []Inducer{
	inducerInput, inducerImpatient, inducerReply, inducerNetwork, inducerDatabase, inducerFile, inducerClock, inducerNone,
}

// testInducers lists the inducers that apply to tests. They are the inducers whose faults make a call fail.
var testInducers = []Inducer{inducerReply, inducerNetwork, inducerDatabase, inducerFile}

// callFaultKinds has each inducer's faults that are aimed at an outside call.
var callFaultKinds = map[Inducer][]agentfault.Kind{
	inducerImpatient: {agentfault.Cancel, agentfault.Stall},
	inducerReply: {
		agentfault.Status404, agentfault.Status401, agentfault.Status502,
		agentfault.ReplyJunk, agentfault.ReplyEmpty, agentfault.ReplyNull, agentfault.ReplyObject, agentfault.ReplyArray,
	},
	inducerNetwork:  {agentfault.NetworkDown, agentfault.NetworkReset, agentfault.NetworkSlow},
	inducerDatabase: {agentfault.DatabaseError, agentfault.NoRows},
	inducerFile:     {agentfault.FileMissing, agentfault.FileError},
	inducerClock:    {agentfault.ClockForward, agentfault.ClockBack},
}

// maxOccurrences is how many of a request's operations on one line get faults.
const maxOccurrences = 3

// callFaults takes the calls that a request or a test has made with no fault, in their order.
// It returns a Fault for each pair of a fault of the inducer and a call to which that fault applies.
func (c *campaign) callFaults(inducer Inducer, calls []outsideCall) []*Fault {
	limit := maxOccurrences
	if inducer == inducerImpatient {
		limit = 1
	}
	var faults []*Fault
	for _, kind := range callFaultKinds[inducer] {
		// The hooks count in the same way: for each line, the operations to which the fault applies.
		occurrences := make(map[string]int)
		for _, call := range calls {
			if !kind.AppliesTo(call.backend) {
				continue
			}
			fault := &Fault{Kind: kind, File: c.binary.Source(call.file), Line: call.line, Expr: c.callSite(call).Expr}
			fault.Occurrence = occurrences[fault.position()]
			occurrences[fault.position()]++
			// Only QueryRow can fail with sql.ErrNoRows.
			isPossible := kind != agentfault.NoRows || strings.Contains(call.callee, "QueryRow")
			if isPossible && fault.Occurrence < limit {
				faults = append(faults, fault)
			}
		}
	}
	return faults
}
