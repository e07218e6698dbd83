package hook

import (
	"slices"

	"github.com/rtsearch/rtsearch/agent"
)

const self = "$agent.StreamOf($0)"

// view makes a string of bytes, with no copy.
func view(bytes string) string { return "$agent.View(" + bytes + ")" }

// buffered is the stream of a bufio.Writer.
const buffered = self + ".To($0.wr)"

// scattered stands for the pieces of a file that are not in any order, and so are not joined.
const scattered = "0"

func writes(text string) action { return writesTo(self, text) }

func writesTo(stream, text string) action {
	return action{role: agent.Writes, code: "$hook.Piece(" + stream + ", " + text + ")"}
}

func grows(held, text string) action {
	return action{role: agent.Makes, code: "$hook.Grow(" + view(held) + ", " + text + ")"}
}

func growsByte(held string) action {
	return action{role: agent.Makes, code: "$hook.GrowByte(" + held + ", $1)"}
}

func reads(stream string) action {
	return action{role: agent.Reads, code: "$hook.Read(" + stream + ", $1).Done", place: aroundResults}
}

func shows(role agent.Hook, text, call string) action {
	return action{role: role, code: "$hook.Whole(" + text + ")", place: beforeCall, call: call}
}

// wide leaves out the runes that WriteRune passes on to WriteByte.
func wide(a action) action {
	a.code = "if uint32($1) >= 0x80 { " + a.code + " }"
	return a
}

// declines turns down a copy that the kernel would make, where no hook could see it.
// The caller then reads and writes, as it does on other systems.
func declines(results string) action { return action{code: "return " + results} }

var (
	formats  = action{role: agent.Makes, code: "$hook.Whole(" + view("$0.buf") + ")", place: atEnd}
	responds = action{role: agent.Writes, code: writes(view("$2")).code + "; " + writes("$3").code} // one of them is empty
	unpacks  = action{role: agent.Unpacks, code: reads(self).code, place: aroundResults}
	resends  = action{role: agent.Writes, code: "file := $2; if part, ok := file.(*io.LimitedReader); ok { file = part.R }; defer $hook.Sent($agent.StreamOf($1), file, &$result)"}
	repeats  = action{code: "$agent.Repeat()"}
	heads    = action{role: agent.Makes, code: "$hook.Field(CanonicalMIMEHeaderKey($1), $2)"}
	ends     = action{code: self + ".End()"}
)

const (
	oneByte = "string([]byte{$1})"
	oneRune = "string($1)"
	unread  = "$0.buf[$0.off:]"
	http2   = "net/http/internal/http2"
)

// Table lists all hooks.
var Table = slices.Concat(texts, replacements, externalCalls, pgx("github.com/jackc/pgx/v4"), pgx("github.com/jackc/pgx/v5"), tests, mappedFiles, plugins, orphans, sandboxHooks, provocations)

// texts are the hooks that a search needs. Templates and encoders need none: they write to one of these.
var texts = []Hook{
	{Package: "fmt", Func: "(*pp).doPrintf", action: formats},
	{Package: "fmt", Func: "(*pp).doPrint", action: formats},
	{Package: "fmt", Func: "(*pp).doPrintln", action: formats},
	{Package: "fmt", Func: "Errorf", Until: "go1.25", action: shows(agent.Fails, view("p.buf"), "p.free")},
	{Package: "fmt", Func: "errorf", Since: "go1.26", action: shows(agent.Fails, view("p.buf"), "p.free")},

	{Package: "log", Func: "(*Logger).output", action: shows(agent.Writes, view("*buf"), "l.out.Write")},
	{Package: "log/slog", Func: "(*commonHandler).handle", action: shows(agent.Writes, view("*state.buf"), "h.w.Write")},

	{Package: "bytes", Func: "(*Buffer).Write", action: grows(unread, view("$1"))},
	{Package: "bytes", Func: "(*Buffer).WriteString", action: grows(unread, "$1")},
	{Package: "bytes", Func: "(*Buffer).WriteByte", action: growsByte(unread)},
	{Package: "bytes", Func: "(*Buffer).WriteRune", action: wide(grows(unread, oneRune))},
	{Package: "strings", Func: "(*Builder).Write", action: grows("$0.buf", view("$1"))},
	{Package: "strings", Func: "(*Builder).WriteString", action: grows("$0.buf", "$1")},
	{Package: "strings", Func: "(*Builder).WriteByte", action: growsByte("$0.buf")},
	{Package: "strings", Func: "(*Builder).WriteRune", action: grows("$0.buf", oneRune)},

	{Package: "bufio", Func: "(*Writer).Write", action: writesTo(buffered, view("$1"))},
	{Package: "bufio", Func: "(*Writer).WriteString", action: writesTo(buffered, "$1")},
	{Package: "bufio", Func: "(*Writer).WriteByte", action: writesTo(buffered, oneByte)},
	{Package: "bufio", Func: "(*Writer).WriteRune", action: wide(writesTo(buffered, oneRune))},
	{Package: "bufio", Func: "(*Writer).Flush", action: action{code: buffered + ".Flush(len($0.buf))"}},
	{Package: "bufio", Func: "(*Writer).Reset", action: action{code: buffered + ".End()"}},

	{Package: "os", Func: "(*File).Write", action: writes(view("$1"))},
	{Package: "os", Func: "(*File).WriteAt", action: writesTo(scattered, view("$1"))},
	{Package: "os", Func: "(*File).Read", action: reads(self)},
	{Package: "os", Func: "(*File).pread", action: reads(scattered)},
	{Package: "os", Func: "(*File).Seek", action: ends},
	{Package: "os", Func: "(*File).Close", action: ends},
	{Package: "os", Func: "(*File).readFrom", action: declines("0, false, nil")},
	{Package: "os", Func: "(*File).writeTo", action: declines("0, false, nil")},
	{Package: "embed", Func: "(*openFile).Read", action: reads(self)},
	{Package: "embed", Func: "(*openFile).Close", action: ends},
	{Package: "embed", Func: "FS.ReadFile", action: shows(agent.Reads, "ofile.f.data", "[]byte")},

	{Package: "compress/flate", Func: "(*Writer).Write", action: writes(view("$1"))},
	{Package: "compress/flate", Func: "(*Writer).Reset", action: ends},
	{Package: "compress/flate", Func: "(*Writer).Close", action: ends},
	{Package: "compress/gzip", Func: "(*Reader).Read", action: unpacks},

	{Package: "net", Func: "(*netFD).Write", action: writes(view("$1"))},
	{Package: "net", Func: "(*netFD).writeBuffers", action: action{role: agent.Writes, code: "for _, b := range *$1 { " + writes(view("b")).code + " }"}},
	{Package: "net", Func: "(*netFD).Close", action: ends},
	{Package: "net", Func: "sendFile", action: resends},
	{Package: "net", Func: "spliceFrom", action: declines("0, nil, false")},
	{Package: "net", Func: "spliceTo", action: declines("0, nil, false")},
	{Package: "crypto/tls", Func: "(*Conn).Write", action: writes(view("$1"))},
	{Package: "crypto/tls", Func: "(*Conn).Close", action: ends},

	{Package: "net/textproto", Func: "MIMEHeader.Set", action: heads},
	{Package: "net/textproto", Func: "MIMEHeader.Add", action: heads},
	{Package: "net/http", Func: "(*response).write", action: responds},
	{Package: "net/http", Func: "(*response).finishRequest", action: ends},
	{Package: "net/http", Func: "(*body).Read", action: reads(self)},
	{Package: "net/http", Func: "(*body).Close", action: ends},
	{Package: "net/http", Func: "(*http2responseWriter).write", Until: "go1.26", action: responds},
	{Package: "net/http", Func: "(*http2responseWriter).handlerDone", Until: "go1.26", action: ends},
	{Package: "net/http", Func: "(*http2writeData).writeFrame", Until: "go1.26", action: repeats},
	{Package: "net/http", Func: "(*http2requestBody).Read", Until: "go1.26", action: reads(self)},
	{Package: "net/http", Func: "http2transportResponseBody.Read", Until: "go1.26", action: reads("$agent.StreamOf($0.cs)")},
	{Package: http2, Func: "(*responseWriter).write", Since: "go1.27", action: responds},
	{Package: http2, Func: "(*responseWriter).handlerDone", Since: "go1.27", action: ends},
	{Package: http2, Func: "(*writeData).writeFrame", Since: "go1.27", action: repeats},
	{Package: http2, Func: "(*requestBody).Read", Since: "go1.27", action: reads(self)},
	{Package: http2, Func: "transportResponseBody.Read", Since: "go1.27", action: reads("$agent.StreamOf($0.cs)")},

	{Package: "database/sql", Func: "(*Rows).scanLocked", action: action{role: agent.Reads, code: "for _, v := range $0.lastcols { $hook.Value(v) }"}},
}
