// Package session searches, steps and inspects a program under the debugger. A [Session] does
// that for one process, and a [Group] for a process and its probed descendants.
//
// The agent in the program tests values against the query, and calls its function trap only for a
// match. While a search is armed, the agent has the query and the trap has a breakpoint. When the
// program stops, every thread that stands at the trap has a match. All of those matches are queued,
// and returned one by one before the program resumes.
//
// # Files
//
//   - session.go has the Session type, and run.go resumes the program and sees why it stopped.
//   - search.go keeps the query and the queue of matches. line.go handles a query that names a line,
//     failure.go a query that waits for a line to fail, and plugins.go extends a search to plugins.
//   - filter.go decides which matches a search stops for, and testname.go names the test of a match.
//   - repeat.go passes over the repeats of a match within one call, and call.go finds that call.
//   - step.go steps a goroutine without showing the agent's frames.
//   - stack.go, variables.go and crash.go describe a stopped program. expression.go limits the
//     time that an expression may take.
//   - sources.go relates the files on disk to the files that were compiled.
//   - exec.go follows a process into a new program.
//   - group.go has the Group type, group_run.go runs its processes, and group_query.go gives them one query.
//     group_series.go carries a search from one Group to the next, and group_command.go has the Group of a command.
//   - child.go adds children to a Group, with the binaries of binaries.go. unsearched.go names the rest.
//   - convert.go converts to and from the types of package api.
package session
