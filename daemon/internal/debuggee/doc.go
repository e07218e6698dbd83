// Package debuggee is a backend for Delve on Windows. It stops and resumes the threads
// of a program, as package ptrace does on Linux. Delve does the rest.
//
// A program cannot outlive Delve's own backend: the system kills it with its debugger, and a stop suspends each
// of its threads, which only a debugger would resume. That backend also misses a program that is killed while it
// is stopped, and can lose a request to stop. This backend differs in three ways:
//
//   - It stops a program by holding a debug event, which the system gives up if this process dies.
//     It suspends threads only while another thread takes a single step.
//   - It tells a [Journal] of each change that would outlast this process.
//   - It does not debug the children of the program. One that has probes gets a Debuggee of its own.
//
// # Words
//
// The debugger's thread is the only thread to which Windows reports the events of a program. Each [Debuggee] has a
// goroutine that is locked to such a thread. Functions that wait for an event or continue one must run there.
//
// An event is held from when it is reported until it is continued. No thread of the program runs meanwhile.
//
// A patch is a breakpoint instruction that has been written over the program's code.
//
// A break-in is the breakpoint in a DLL of the system at which a program stops when its debugger starts, attaches, or asks for a stop.
//
// # Files
//
//   - debuggee_windows.go has the Debuggee type and the debugger's thread.
//   - start_windows.go launches a program or attaches to one, and end_windows.go kills or releases it.
//   - privilege_windows.go gets the right to attach to the programs of other users.
//   - run_windows.go resumes and stops all threads, and step_windows.go runs one thread alone.
//   - event_windows.go reads and applies events, and breakpoint_windows.go writes patches and recognises their events.
//   - thread_windows.go, memory_windows.go and the registers files give access to a stopped program.
//   - delve_windows.go builds Delve's Debugger on top of a Debuggee, and kernel_windows.go calls the system.
package debuggee
