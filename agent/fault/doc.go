// Package fault is a program's side of rtsearch monkey. It injects the
// faults that rtsearch asks for, and tells rtsearch what the program does.
//
// rtsearch describes one fault in a header of each HTTP request, or in an environment variable for a
// whole process (request.go). The hook on each external call asks whether that call is to fail (inject.go).
// Other hooks report routes, goroutines and panics (notes.go). All reports are events in a pipe (event.go).
//
// It is a part of the agent, and is linked only into a build for rtsearch monkey.
// It is part of rtsearch's implementation, and not for import by other modules.
package fault
