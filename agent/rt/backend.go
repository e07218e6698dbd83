package rt

// A Backend is a kind of thing outside the program that the program calls on.
// Package cover records such external calls, and package fault makes them fail.
type Backend uint64

// The backends, each with the text that describes a call to it.
const (
	Database   Backend = iota + 1 // the SQL
	Web                           // the HTTP method, a space and the URL
	FileSystem                    // the path

	// Package cover does not record calls to the remaining backends.

	Network // the address that is dialled, or nothing for a read or a write
	Clock   // nothing
)
