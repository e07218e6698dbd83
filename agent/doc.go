// Package agent is the code that rtsearch links into a program in order to search it.
// It is part of rtsearch's implementation, and not for import by other modules.
//
// A program never imports the agent by itself. The build compiles the agent's source (source.go) with
// the program's own toolchain under the name [ImportPath], and inserts the calls. Most names are
// exported only for that inserted code, or for the parts of rtsearch that share memory with the program.
//
// # Packages
//
// Each package imports only packages further down:
//
//	mutant   switches a mutant on                  for mutate
//	cover    records what each test does           for localize, mutate and monkey
//	branch   records the outcomes of conditions    for explain
//	fault    follows requests and injects faults   for monkey
//	sandbox  names the questions to the sandbox    for mutate, monkey and explain
//	agent    probes, hooks and the search's state  for every build
//	matcher  decides whether a text matches        for every build
//	rt       the runtime, and shared helpers       for every build
//
// Package query is not linked into programs. It compiles a query for package matcher.
//
// The linked files import nothing of the standard library but unsafe, so any package can call them, even
// the runtime. They have no initialiser and start no goroutine, so the program's order of initialisation
// and its deadlock detection stay as they were.
//
// # Files
//
// The rewriter calls the probes in probe.go, stamp.go, tuple.go and writes.go. A probe is inlined, and
// makes one cheap test (gate.go) before it has its text scanned (scan.go). The standard library calls
// the hooks in hook.go, which join the pieces of a stream (stream.go) and leave out repeats (lastmatch.go).
//
// The [State] says what to search for, and each match becomes a [Hit]. A debugger writes the state while
// every thread is stopped, and takes each hit at a breakpoint. With no debugger, [JoinTrace] fills in the
// state before the program starts, and the hits go into a [TraceFile].
//
// # Allocation and blocking
//
// The probes and hooks of this package allocate nothing on the Go heap and take no lock that could make
// them wait, so a text that does not match costs only processor time. These are the exceptions:
//
//   - A hook on a stream keeps the stream's last bytes in memory outside the Go heap, which is never
//     freed. It guards them with a spin lock, and gives up after a bounded number of tries.
//   - [Hook.Sent] reads a file.
//   - Under a debugger, a match stops the whole program.
//   - [JoinTrace] and [AddPlugin] wait for the tracer, for up to half a minute.
//   - Loading a plugin allocates, and [Substitute] reads files.
//
// Packages mutant and fault exist to change what a program does. They sleep, and package fault also
// allocates and writes to a pipe. The hooks that call package cover allocate to describe an external call.
package agent
