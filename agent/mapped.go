package agent

// A MappedFile is the layout of a file that a program shares with rtsearch.
//
// The file is sparse, so the first access to a page raises SIGBUS if the disk is full. The program's
// signal handler then notes the fault here, puts a private page in the place, and lets the program go on.
type MappedFile[T any] struct {
	Contents T
	// Faults is not zero if the file lacks something that a process has written to it.
	Faults uint64
}
