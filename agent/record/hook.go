package record

import "github.com/rtsearch/rtsearch/agent/rt"

// This file has what the hooks in libraries call. A hook must first test [On].

// AddFormatted records the output of package fmt. The format is empty for Print and Println.
//
//go:noinline
func AddFormatted(format string, output []byte) {
	// The length tells the formats of one helper apart. The address would not do: a computed format has a new one each time.
	if place := rt.Mix(here(), uint64(len(format))); Due(place) {
		addValue(place, Header{Kind: Formatted}, format, rt.View(output))
	}
}

// AddText records a text of a kind that needs no more than a name.
//
//go:noinline
func AddText(kind Kind, name, text string) {
	if place := here(); text != "" && Due(place) {
		addValue(place, Header{Kind: kind}, name, text)
	}
}

// AddColumn records the column of a row that has index i, if it holds text.
//
//go:noinline
func AddColumn(i int, column any) {
	text, _ := column.(string)
	if bytes, ok := column.([]byte); ok {
		text = rt.View(bytes)
	}
	if place := rt.Mix(here(), uint64(i)); text != "" && Due(place) {
		addValue(place, Header{Kind: Row}, "", text)
	}
}

// AddVariable records an environment variable, given as "NAME=value".
func AddVariable(variable string) {
	addVariable(rt.Cut(variable, '='))
}

// addVariable passes over a variable with no name, in which Windows keeps the working directory of a drive.
func addVariable(name, value string) {
	if place := rt.MixString(here(), name); name != "" && value != "" && Due(place) {
		addValue(place, Header{Kind: Environment}, name, value)
	}
}

// A VariableName is the name of an environment variable that is being read. A hook passes the value through it.
type VariableName string

// Done records the value, and returns it. Like [BodyBuffer.Done], it tests [On].
func (name VariableName) Done(value string) string {
	if On() {
		addVariable(string(name), value)
	}
	return value
}

// AddRequest records a request that an HTTP server has got, before the request has a handler.
//
//go:noinline
func AddRequest(method, target string, headers map[string][]string) {
	Handling(0)
	if place := here(); Due(place) {
		addValue(place, Header{Kind: Request}, "", method, " ", target)
	}
	addHeaders(ReceivedHeader, headers)
}

// A BodyBuffer is the argument of the Read method of an HTTP body. A hook passes the method's results through it:
//
//	return n, err        return BodyBuffer(p).Done(n, err)
type BodyBuffer []byte

// Done records the bytes that were read, and returns its arguments. Unlike the other functions here, it tests [On].
func (b BodyBuffer) Done(n int, err error) (int, error) {
	if On() && 0 < n && n <= len(b) {
		AddText(Received, Body, rt.View(b[:n]))
	}
	return n, err
}

// AddReceivedHeaders records the headers of a response that the program has got.
func AddReceivedHeaders(headers map[string][]string) { addHeaders(ReceivedHeader, headers) }

// AddSentHeaders records the headers of a request or a response that the program sends.
func AddSentHeaders(headers map[string][]string) { addHeaders(SentHeader, headers) }

//go:noinline
func addHeaders(kind Kind, headers map[string][]string) {
	for key, values := range headers {
		place := rt.Mix(uint64(kind), uint64(rt.Checksum(key)))
		for _, value := range values {
			// Each value has a limit of its own. An answer hides the values of headers, and so has to know them all.
			if limited := rt.Mix(place, uint64(rt.Checksum(value))); Due(limited) {
				addValueAs(limited, place, Header{Kind: kind}, "", key, ": ", value)
			}
		}
	}
}

// CallDue reports whether the calling hook is to describe its external call for [AddCall].
//
//go:noinline
func CallDue() bool {
	place := here()
	if !Due(place) {
		return false
	}
	charge(place, 0)
	return true
}

// AddCall records an external call. For SQL, details has the driver and the arguments.
//
//go:noinline
func AddCall(backend rt.Backend, text, details string) {
	addValue(here(), Header{Kind: Call, ID: uint64(backend)}, details, text)
}

// AddWritten records the next piece of what is written to a stream, which is a pointer.
// The name is the path of a file, or else one of the descriptions below.
func AddWritten(stream any, name, text string) {
	addOutput(Header{Kind: Written, Stream: rt.DataAddress(stream)}, name, text)
}

// AddMessage is like [AddWritten] for a text that is not joined to the texts before and after it.
func AddMessage(name, text string) {
	const noAddress = 1 << 63 // no other stream has a number with this bit
	stream := noAddress | uint64(process)<<40 | rt.AtomicAdd(&messages, 1)
	addOutput(Header{Kind: Written, Stream: stream}, name, text)
}

// messages counts the calls of [AddMessage].
var messages uint64

// The names of the streams that are no files.
const (
	Connection = "<a connection>"
	Response   = "<an HTTP response>"
	Compressor = "<a compressor>"
	Body       = "<an HTTP body>"
	Pipe       = "<a pipe>"
)

// The names that package os gives to the standard streams.
const (
	Stdin  = "/dev/stdin"
	Stdout = "/dev/stdout"
	Stderr = "/dev/stderr"
)

// Console is the name under which a program opens its console on Windows.
const Console = "CONOUT$"

// AddPrinted records what the runtime prints, for the builtin println or in a crash.
// It may run on a system stack, where a guard's defer statement is not allowed.
func AddPrinted(text []byte) { addOutputUnguarded(Header{Kind: Written}, Stderr, rt.View(text)) }

// AddFileRead records what was read from a file at *offset, and moves the offset past it.
//
//go:noinline
func AddFileRead(path string, offset *int64, text []byte) {
	h := Header{Kind: FileRead, Detail: uint64(*offset)}
	*offset += int64(len(text))
	switch {
	case len(text) == 0:
	case rt.HasPrefix(path, "|"): // os.Pipe gives its ends such names
		AddText(Received, Pipe, rt.View(text))
	default:
		addContents(uint64(rt.Checksum(path)), h, path, rt.View(text))
	}
}

// SetOffset sets an offset for [AddFileRead]. Files can be used concurrently, and the race detector cannot see this store.
//
//go:noinline
func SetOffset(offset *int64, to int64) { *offset = to }

// AddEmbeddedRead records the contents of an embedded file.
//
//go:noinline
func AddEmbeddedRead(name, contents string) {
	addContents(rt.Mix(uint64(rt.Address(contents)), 1), Header{Kind: EmbeddedRead}, name, contents)
}

// AddTemplateSource records the source of a template that is being parsed, and returns its hash.
//
//go:noinline
func AddTemplateSource(name, source string) (hash uint64) {
	hash = uint64(rt.Checksum(source))
	addContents(hash, Header{Kind: TemplateSource, ID: hash}, name, source)
	return hash
}

// AddTemplateOutput records what a node of a template writes, given the hash of
// the template's source and the node's offset there. The kind is [TemplateText] or [TemplateAction].
//
//go:noinline
func AddTemplateOutput(kind Kind, source uint64, offset int, writer any, text string) {
	if place := rt.Mix(source, uint64(offset)); Due(place) {
		addValue(place, Header{Kind: kind, ID: source, Detail: uint64(offset), Stream: rt.DataAddress(writer)}, "", text)
	}
}
