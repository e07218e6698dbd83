// Package recordfile creates the file that package record writes to, and reads it back.
package recordfile

// A Record is a record that has been read.
type Record struct{}

// Read reads a record.
func Read(path string) (*Record, error) { return new(Record), nil }
