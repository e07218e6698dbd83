// Package explain generalises one input that makes a program fail to a condition that the failing inputs
// share. It implements "rtsearch explain", which docs/explain.md describes. The idea comes from the paper
// "Finding the Weakest Characterization of Erroneous Inputs", but this package tests its conditions by running
// the program, and proves nothing.
//
// # Terms
//
//   - An input fails if it has the same [Failure] as the user's input. Any other input passes, even if it
//     crashes the program in another way.
//   - A condition is a regular expression for whole inputs, kept as a tree by package internal/pattern. It is a
//     list of alternatives, one for each way to fail. An alternative is a sequence of nodes, and a gap is a node
//     that takes any number of characters.
//   - A seed is a failing input that has been shrunk, and from which an alternative is made or extended.
//   - A counterexample is an input that matches an alternative, and yet passes.
//   - A token is a text with which the program compares something, such as a keyword or a separator.
//
// # Files
//
// [Run] is in explain.go, and takes a [Config] (config.go) through four stages. Three layers do the work, each
// of which uses the layer before it.
//
// A program (program.go) runs the probed binary on one input, and says what has happened:
//
//   - runslot.go has the sandbox and the files of one run, and input.go and fuzzentry.go put the input there.
//   - failure.go classifies how the process has ended, matchreader.go reads where the text of --match has
//     appeared, and coverage.go reads which branches were taken.
//   - refusals.go keeps a refusal by the sandbox from being taken for the failure.
//
// An oracle (oracle.go) answers whether inputs fail, and remembers the answers:
//
//   - reproduce.go learns what the failure is, and checks that the user's input always has it.
//   - exitmessage.go tells apart the exits that have the same code, and hang.go makes hangs quick to detect.
//   - shrink.go makes an input smaller by delta debugging.
//
// A search (search.go) builds the condition, by asking the oracle about inputs:
//
//   - parse.go turns a seed into an alternative that matches only that seed. Then widen.go and widennumber.go
//     widen each node for as long as the input still fails.
//   - narrow.go looks for counterexamples, and removes each with the best of the repairs of repair.go.
//   - explore.go and mutation.go look for failing inputs that the condition misses, and extend.go covers them.
//   - adopt.go decides whether a new alternative enters the condition.
//   - hints.go collects tokens and numbers, classes.go groups the characters that the program treats alike,
//     examples.go keeps inputs that have been run, and lengthlimit.go finds a limit on the input's length.
//
// In the end, conclude.go turns the search into a [Report] (report.go):
//
//   - tidy.go makes the condition easier to read, and score.go measures it on fresh inputs.
//   - nearmiss.go finds passing inputs just outside the condition, and branches.go lists the branches.
//   - pause.go writes the command that pauses at the failure, and regression.go writes a regression test.
//
// This package is part of rtsearch's implementation, and is not for import by other modules.
package explain
