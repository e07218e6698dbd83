// Package rewrite adds probes to the source of one package.
//
// The simplest probe wraps its expression, which turns a read into a call:
//
//	greet(name)            greet(String(7, name))
//
// That is not always safe. The language leaves open when a variable is read
// relative to the calls around it, and programs depend on what gc does: it runs
// the calls of a statement first. So this package models gc's order, in these
// terms:
//
//   - An expression is eager if gc evaluates it where it stands, as it does a
//     call. Any other is lazy, and waits until its value is needed.
//     Where it is not sure which, a read that depends on the answer has no probe.
//   - A group is the operands of one eager expression or statement. Its lazy
//     members are evaluated after all of its eager ones.
//   - An anchor is an eager expression that may change memory.
//
// A lazy read that a later anchor of its group could change stays as it is
// written. A peek reads it a second time, just after the last anchor:
//
//	return s, load(&s)     return s, After(load(&s), Peek(7, s))
//
// Constants are never wrapped, since that would change their type and cost
// allocations. A region is code that is evaluated in full once it begins, and
// one peek at its start stands for all of its constants:
//
//	log("a", "b")          Const(7, 2); log("a", "b")
//
// The reads of one string variable share a verdict, so that a loop over its bytes
// scans it once; see verdict.go.
//
// The agent has to hear of each write to bytes, or it would miss a text in a long value; see writes.go.
//
// A build that records tests has probes on its statements instead; see reach.go.
// It can have mutants too; see host.go. Conditions can have probes beside the texts; see branch.go.
//
// A site that none of these forms can serve is recorded with the reason.
//
// SSA tells which reads a call could change, which variables hold a constant or
// can have a verdict, which functions only index their bytes, what a write can reach, and where each value comes from.
package rewrite
