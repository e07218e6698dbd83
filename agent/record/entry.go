package record

import "unsafe"

// A Kind says what an entry stands for, and what its fields mean.
type Kind uint8

// The kinds of entry. Each comment names the fields that are set besides the stack and the text.
const (
	// These entries describe the run.

	Process   Kind = iota + 1 // a process has started; the text is its arguments, each ended by a zero byte
	Directory                 // the working directory has become the text
	Frame                     // return address ID lies in function Name, at line Detail of the file in the text
	Start                     // a goroutine was started or a handler was registered; see [Header.Start]

	// These entries are of values in the program's memory.

	Value     // the site ID has made the text, or the text has entered the scope there
	Constants // the Detail constant sites that start at ID have been evaluated
	Formatted // package fmt has made the text, from the format Name if it had one
	Buffered  // the text was given to a bufio.Writer
	Error     // the error site ID had the error Detail, of type Name; the text is its strings, each ended by a zero byte
	ErrorText // the Error method of the error Detail has returned the text
	Panic     // like Error, for the value of a panic; ID is not set

	TemplateSource // the text was parsed as the template Name, and has the hash ID
	TemplateText   // the literal text at offset Detail of the source ID was written to Stream
	TemplateAction // like TemplateText, for an action; the text is empty unless the action's value is a string

	// These entries are of what comes into the program.

	FileRead       // the text was read from offset Detail of the file at path Name
	EmbeddedRead   // like FileRead, for the file Name of an embed.FS
	Received       // the text was read from a pipe or an HTTP body, which Name describes
	Environment    // the text is the value of the environment variable Name
	Row            // the text is a column of a row from a database
	Request        // the text is the method and the target of a request to an HTTP server of the program
	ReceivedHeader // the text is a header of such a request, or of a response to the program, as "Key: value"

	// These entries are of what leaves the program.

	Written    // the text was written to Stream, which is the file at path Name or is described by Name
	Copied     // the file at the path in the text was copied by the kernel, to a connection or a file
	SentHeader // the text is a header that the program sends, as "Key: value"
	Call       // the text describes a call to the [rt.Backend] ID; for SQL, Name has the driver and the arguments

	// This entry tells a server that is at work from one that is starting.

	Accepted // a connection or a datagram has come in at the port Detail

	TestName // the test Name has begun; see [Header.Test]

	NumKinds
)

// A Header starts an entry. After it come the stack, the name and the text, and then padding to a multiple of 8 bytes.
// The stack is a list of uint32, innermost first. Each is a return address, less the address of the executable's code.
type Header struct {
	// Commit is [CommitWord] of the entry's position in its log. It is written last, so a reader that finds it
	// knows that an entry starts here, that the entry is complete, and that it is not left from an earlier lap.
	Commit uint64

	Sequence  uint64 // orders the entries of all logs and processes
	Time      int64  // in nanoseconds since 1970
	Goroutine uint64
	// Start is zero, or the ID of an entry of the kind [Start]. That entry has the stack which has registered the
	// goroutine's HTTP handler, or else has started the goroutine. Its own Start leads further back.
	Start uint64

	ID, Detail, Stream uint64 // see the kinds

	Process   uint32 // counts from 1
	TextLen   uint32
	NameLen   uint16
	Program   uint16 // an index in [File.Programs]
	NumFrames uint8
	Kind      Kind
	// Test is zero, or numbers the test of the goroutine within its process. An entry of the kind [TestName] has its name.
	Test uint16
}

// The limits of one entry.
const (
	MaxFrames = 128
	MaxName   = 4 << 10
	MaxText   = 256 << 10

	HeaderSize   = uint64(unsafe.Sizeof(Header{}))
	MaxEntrySize = HeaderSize + 4*MaxFrames + MaxName + MaxText
)

// CommitWord returns the [Header.Commit] of the entry at a position. It is never zero, as unused room is.
func CommitWord(position uint64) uint64 { return position ^ 0xa5c3_9e37_79b9_7f4b }

// Size returns the size of the whole entry.
func (h *Header) Size() uint64 {
	return (HeaderSize + 4*uint64(h.NumFrames) + uint64(h.NameLen) + uint64(h.TextLen) + 7) &^ 7
}
