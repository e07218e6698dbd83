// Package ptrace is a backend for Delve on Linux. It stops and resumes the threads
// of a program. Delve does the rest: stacks, variables, conditions and steps.
//
// Delve's own backend stops threads by sending them SIGSTOP and SIGTRAP. It waits for
// ever if a SIGCONT discards such a signal, or if the last thread to stop ends instead.
// It also reads memory through a thread that may have ended, and loses signals that
// come during a single step. This backend differs in three ways:
//
//   - It stops threads with PTRACE_INTERRUPT. The program gets no signal of the
//     debugger's, and every signal of its own.
//   - It reads and writes /proc/PID/mem, which depends on no one thread.
//   - It waits only for the program, and not for other children of this process.
//
// Linux accepts requests only from the thread that traces. So each [Tracee] has a
// goroutine that is locked to a thread, called the tracer below.
package ptrace
