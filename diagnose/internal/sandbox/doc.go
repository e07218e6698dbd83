// Package sandbox runs a program so that a mutant, a monkey or a random input cannot make it harm the user's
// data. It guards against accidents, and is no defence against a program that tries to get out.
// docs/sandbox.md describes it for users.
//
// A [Sandbox] is a pool of boxes (sandbox.go). A [Box] holds one run at a time (box.go, start.go). A run is
// all that happens in the box between two resets: usually one program, and the processes that it starts.
//
// # Decisions
//
// The box decides which writes (writes.go), connections (network.go) and signals (signal.go) go ahead, and
// records the calls that it refuses (refusals.go). It learns of a call in one of two ways:
//
//   - On Linux, a seccomp filter stops the system calls of the program, its C code and its children, and a
//     supervisor passes them to the box (seccomp_linux.go, syscalls_linux.go, stoppedcall_linux.go).
//     Such a box is called supervised.
//   - Otherwise, hooks in the program's standard library ask the box (hooks.go), over a Unix
//     socket or a named pipe of Windows.
//
// Where the kernel has Landlock, Landlock also enforces the limits on writes and signals, in case the box
// misses a call (confiner_linux.go).
//
// # Files
//
// The program works in a scratch copy of its module, and has temporary and cache folders of its own. The copy
// is made lazily (tree.go, node.go). Until a file is needed, its place holds a placeholder, which is a symbolic
// link to the original (placeholder.go). On Windows, only the hooks see such a link (resolve_windows.go).
// userpaths.go translates between the user's paths and the copy's.
//
// A caller can have refused writes seem to succeed, to learn whether a refusal has caused a failure. These
// pretended writes go to an overlay (overlay.go). Where the program has to see the overlay, or must not see a
// placeholder, the supervisor makes the system call on the program's behalf (emulate_linux.go).
package sandbox
