// Package agent is the code that rtsearch links into a searched program: the
// probes, the hooks, and the matcher that they share.
//
// Programs do not import it. The build compiles its source, see [Sources], with
// the program's own toolchain under the name [ImportPath], and the rewriter
// inserts the calls. The probes are exported for that reason alone, and may
// change in any release.
//
// The linked files import only unsafe, and have no initialiser, goroutine or
// allocation, and never block. So any package can call them, and the program's
// order of initialisation and its deadlock detection stay as they were.
//
// A text meets the cheapest test first: its length (gate.go), its variable's [Verdict], and
// the query's [Shortcuts]. Few come as far as the [Matcher]. A long one has a [memo].
//
// The agent's [State] says what to search for. A debugger writes it while every
// thread is stopped, and takes each match at a breakpoint. With no debugger,
// [Join] fills it before the program starts, and matches go into an [Arena].
//
// In a test binary with probes on its statements, [JoinLedger] starts to record what each test does.
package agent
