package monkey

import (
	"strings"

	"github.com/rtsearch/rtsearch/agent/fault"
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
var callFaultKinds = map[Inducer][]fault.Kind{
	inducerImpatient: {fault.Cancel, fault.Stall},
	inducerReply: {
		fault.Status404, fault.Status401, fault.Status502,
		fault.ReplyJunk, fault.ReplyEmpty, fault.ReplyNull, fault.ReplyObject, fault.ReplyArray,
	},
	inducerNetwork:  {fault.NetworkDown, fault.NetworkReset, fault.NetworkSlow},
	inducerDatabase: {fault.DatabaseError, fault.NoRows},
	inducerFile:     {fault.FileMissing, fault.FileError},
	inducerClock:    {fault.ClockForward, fault.ClockBack},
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
			f := &Fault{Kind: kind, File: c.binary.Source(call.file), Line: call.line, Expr: c.callSite(call).Expr}
			f.Occurrence = occurrences[f.position()]
			occurrences[f.position()]++
			// Only QueryRow can fail with sql.ErrNoRows.
			isPossible := kind != fault.NoRows || strings.Contains(call.callee, "QueryRow")
			if isPossible && f.Occurrence < limit {
				faults = append(faults, f)
			}
		}
	}
	return faults
}
