package agent

import "github.com/rtsearch/rtsearch/agent/rt"

// This file has the hooks on reads from files. They note where in which file a match lies.

// A reading describes the read that a hook is showing.
type reading struct {
	reader any   // what may be a file; nil if the hook has no reader to name
	offset int64 // of the piece in the file; if it is negative, it counts back from the reader's present offset
	length int

	connection Stream // set in place of the other fields, for a read from a connection
}

// A matchedRead is a part of a file that holds a match, which is yet to be reported.
type matchedRead struct {
	search, call   uint64
	file           File
	offset, length uint64
	isResult       bool // the part is just what the call returns, and not all that a buffer has taken in
}

// A Locator returns the file that a reader reads and its offset there, if the reader is of a type that it knows.
type Locator func(reader any) (file File, offset int64, ok bool)

// The locators of the standard library's files. Each is set when its package is initialised.
var (
	// LocateFile knows the files of package os.
	LocateFile Locator
	// LocateEmbedded knows the files of an embed.FS.
	LocateEmbedded Locator
)

// locate returns the file and the offset of the piece that r describes.
func (r reading) locate() (file File, offset uint64, ok bool) {
	for _, locator := range [...]Locator{LocateFile, LocateEmbedded} {
		if locator == nil {
			continue
		}
		file, present, ok := locator(r.reader)
		switch {
		case !ok:
		case r.offset >= 0:
			return file, uint64(r.offset), true
		case present+r.offset >= 0:
			return file, uint64(present + r.offset), true
		}
	}
	return File{}, 0, false
}

// A FileRead is like a [Read], for a file.
type FileRead struct {
	read   Read
	file   any
	offset int64 // negative if the read starts at the file's present offset
}

// ReadFile describes a read from a file into buffer.
func (h Hook) ReadFile(s Stream, file any, buffer []byte) FileRead {
	return FileRead{read: h.Read(s, buffer), file: file, offset: -1}
}

// ReadFileAt describes a read from an offset of a file into buffer.
func (h Hook) ReadFileAt(file any, buffer []byte, offset int64) FileRead {
	return FileRead{read: h.Read(NoStream, buffer), file: file, offset: offset}
}

// Done is like [Read.Done].
func (r FileRead) Done(n int, err error) (int, error) {
	if state.Search != 0 {
		rt.Hide(&r).show(n, err)
	}
	return n, err
}

//go:noinline
func (r *FileRead) show(n int, err error) {
	g := ownGoroutine()
	g.reading = reading{reader: r.file, offset: r.offset, length: n}
	if r.offset < 0 {
		g.reading.offset = -int64(n)
	}
	_, _ = r.read.Done(n, err)
	g.reading = reading{}
}

// WholeFile shows the contents of a file.
//
//go:noinline
func (h Hook) WholeFile(file any, contents string) {
	g := ownGoroutine()
	g.reading = reading{reader: *rt.Hide(&file), length: len(contents)}
	h.scanGuarded(NoStream, "", contents)
	g.reading = reading{}
}

// NoteToken notes that a call is about to return a token, which is a part of what it has buffered from reader.
// The hook on the read has seen the token long ago, and among many others, so only this tells which line it is.
func NoteToken(reader any, buffered, token []byte) {
	inlineCostSink[0] = noteToken(reader, View(buffered), View(token))
}

//go:noinline
func noteToken(reader any, buffered, token string) nothing {
	start := rt.Address(token) - rt.Address(buffered)
	// A split function may return a token that it has made itself.
	if len(token) < shortest || start >= uintptr(len(buffered)) ||
		!state.Query.MayComplete("", token) || state.Query.FindCompleted("", token) < 0 {
		return nothing{}
	}
	if call := rt.EnclosingCall(0); call.ResultProbed {
		r := reading{reader: *rt.Hide(&reader), offset: int64(start) - int64(len(buffered)), length: len(token)}
		const isResult = true
		ownGoroutine().noteRead(r, call, isResult)
	}
	return nothing{}
}

// noteRead notes that a read has a match, for the hit of the hook or else of the probe on the call's result.
func (g *Goroutine) noteRead(r reading, call rt.Call, isResult bool) {
	file, offset, ok := r.locate()
	earlier := &g.read
	sameCall := call.ResultProbed && earlier.search == state.Search && earlier.call == call.ID
	switch {
	case !ok && !sameCall:
		g.read = matchedRead{}
	case ok && (!sameCall || isResult && !earlier.isResult):
		g.read = matchedRead{state.Search, call.ID, file, offset, uint64(r.length), isResult}
	case ok && file == earlier.file && offset > earlier.offset: // the call reads on, as io.ReadAll does
		earlier.length = offset + uint64(r.length) - earlier.offset
	}
}
