package child

import "os"

// A Pipe carries what a program, its children and rtsearch write to it, in the order of their writes.
// The program opens it by its name, so it also reaches a program that a debugger starts.
type Pipe struct {
	Name           string // a path on Unix; on Windows, the id of this process and a handle, with a colon between them
	reader, writer *os.File
}

func (p *Pipe) Read(b []byte) (int, error) { return p.reader.Read(b) }

func (p *Pipe) Write(b []byte) (int, error) { return p.writer.Write(b) }

// Close closes both ends, which may be the same file. No call of Read may be under way.
func (p *Pipe) Close() {
	_ = p.reader.Close() // this comes first, since it ends a write that is waiting for room
	_ = p.writer.Close()
}
