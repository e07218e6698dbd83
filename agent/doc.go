// Package agent is the code that rtsearch links into a program in order to search it.
//
// The agent is called from two kinds of place. A probe is a call that the build inserts into the packages that
// the user searches, which are called the scope. It shows the agent the value of one expression, called its site.
// A hook is a call that the build inserts into a library. It shows a text that no expression in scope holds.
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
//	sandbox  has the protocol of the sandbox       for mutate, monkey and explain
//	agent    probes, hooks and the search's state  for every build
//	record   writes the record of a run            for every build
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
// The rewriter calls the probes. A probe is inlined, and makes one cheap test (gate.go) before it has its text scanned (scan.go).
//
//   - probe.go, stamp.go, tuple.go and writes.go probe strings and bytes, and interface.go finds those in an interface.
//   - origin.go also adds texts to the record of the run. Its cheap test fails if there is no record, or if the site is over its limit.
//   - error.go adds errors to the record, and stops where a debugger waits for a line to fail.
//   - field.go looks inside a struct, a slice or a map. It walks through the value (walk.go, walkmap.go, walkrate.go)
//     by the runtime's description of its type (descriptor.go), and names the field that matches (fieldpath.go).
//
// Libraries call the hooks in hook.go, which join the pieces of a stream (stream.go) and make one match of each call (lastmatch.go).
// Files, connections, println and the environment have hooks of their own (file.go, connection.go, print.go and environment.go).
//
// The [State] says what to search for, and each match becomes a [Hit] (hit.go). A hit has the evidence for an origin (clue.go),
// and the template or the file behind its text (provenance.go, filename.go). It goes one of two ways:
//
//   - A debugger writes the state while every thread is stopped, and takes each hit
//     at a breakpoint, unless it has asked the agent only to count that hit (repeat.go).
//   - A trace counts the hits in a [TraceFile] (trace.go, tracefile.go, trace_provenance.go). [JoinTrace] starts
//     one before the program's first initialiser, and a debugger can ask for one later (trace_request.go).
//
// The other files deal with memory that is known to be readable (readable.go), plugins (plugin.go),
// child processes (child.go), and a debugger that is killed (journal.go).
//
// # Allocation and blocking
//
// The probes and hooks of this package allocate nothing on the Go heap and never wait, so a text that does not
// match costs only processor time and room on the goroutine's stack. These are the exceptions:
//
//   - A hook on a stream keeps the stream's last bytes. It gets the memory for them from the runtime, outside
//     the Go heap, and never frees it. That can take a lock of the runtime, or a system call.
//   - Those bytes have a spin lock, on which a hook gives up after a bounded number of tries.
//   - [Hook.Sent] reads a file through the file's own methods, which can block and allocate.
//   - A match in a read from a file asks the system for the file's offset. [SetDirectory] allocates.
//   - A text in unreadable memory raises a panic, which allocates. The agent recovers from that panic.
//   - Under a debugger, a match stops the whole program.
//   - A match in a trace, and an entry of the record, go to a mapped file, so the kernel may have to wait for the disk.
//   - [JoinTrace], and [AddPlugin] in a trace, wait for the tracer for up to about half a minute.
//   - The first match of a trace that a debugger has asked for maps a file and allocates. Other matches wait for that.
//   - The start of a test allocates, and so does loading a plugin. [Substitute] reads files.
//
// The packages that only some builds have make no such promise. Packages mutant and fault exist to change what
// a program does. Both can sleep, and package fault also allocates, and writes to a pipe under a lock. The hooks
// that call package cover allocate to describe an external call. The hooks of the sandbox allocate, and wait
// for rtsearch to answer on a socket.
//
// This package is part of rtsearch's implementation, and not for import by other modules.
package agent
