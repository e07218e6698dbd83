// Package ptrace is a backend for Delve on Linux. It stops and resumes the threads
// of a program. Delve does the rest: stacks, variables, conditions and steps.
//
// Delve's own backend stops threads by sending them SIGSTOP and SIGTRAP. It waits
// forever if a SIGCONT discards such a signal, or if the last thread that it waits for
// exits instead of stopping. It also reads memory through a thread that may have exited,
// and loses signals that arrive during a single step. This backend differs in three ways:
//
//   - It stops threads with PTRACE_INTERRUPT. So stopping sends the program no signal,
//     and the program still gets all of its own signals.
//   - It reads and writes /proc/PID/mem, which does not depend on any one thread.
//   - It waits only for the program, and not for other children of this process.
//
// # Words
//
// The tracer is the only thread from which Linux accepts ptrace requests for a program.
// Each [Tracee] has a goroutine that is locked to such a thread. Unexported functions that
// make a request or wait for an event must run there; [Tracee.onTracer] arranges that.
//
// The leader is the program's first thread, whose id is also the id of the process.
//
// A patch is a breakpoint instruction that has been written over the program's code.
//
// A job stop is a stop by job control, that is, by SIGSTOP, SIGTSTP, SIGTTIN or SIGTTOU.
// It lasts until SIGCONT. The ptrace(2) manual calls it a group-stop.
//
// # Files
//
//   - tracee.go has the Tracee type and the tracer's goroutine.
//   - start.go launches a program or attaches to one, and end.go kills or releases it.
//   - run.go resumes and stops all threads, and step.go runs one instruction of one thread.
//   - wait.go reads events from Linux, and event.go applies them to the Tracee.
//   - breakpoint.go writes patches, and recognises the signals that they raise.
//   - thread.go, memory.go and the registers files give access to a stopped program.
//   - delve.go builds Delve's Debugger on top of a Tracee, and cache.go lets Tracees share debug information.
package ptrace
