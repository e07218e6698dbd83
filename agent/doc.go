// Package agent is the code that rtsearch links into a searched program: the
// probes, and the matcher that they share.
//
// Programs do not import it. The build compiles its source, see [Sources], with
// the program's own toolchain under the name [ImportPath], and the rewriter
// inserts the calls. The probes are exported for that reason alone, and may
// change in any release.
//
// The linked files import only unsafe, and have no initialiser, goroutine, lock
// or allocation. So any package can call them, and the program's order of
// initialisation and its deadlock detection stay as they were. The program
// never writes the agent's [State]: a debugger does, while every thread is
// stopped.
package agent
