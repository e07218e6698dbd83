package std

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// bufioStream is the stream of the bufio.Writer b. It depends on the destination
// too, because writers on the stack often have the same address one after the other.
var bufioStream = spec.Call(agent.Stream.To, streamOf("b"), "b.wr")

const (
	// unread is the contents of the bytes.Buffer b.
	unread = "b.buf[b.off:]"
	// multiByte leaves out the runes that a WriteRune method passes on to WriteByte, which has its own hook.
	multiByte = "uint32(r) >= 0x80"
)

// text shows the search the text that the standard library formats, buffers, writes and reads.
// Templates and encoders need no hooks, because they write to one of these functions.
var text = spec.Table{
	Files: []spec.File{{Package: "net", Folder: added, Name: "sendfile.go"}},
	Hooks: []spec.Hook{
		{Package: "fmt", Func: "(p *pp) doPrintf()", At: spec.End, Do: showFormatted},
		{Package: "fmt", Func: "(p *pp) doPrint()", At: spec.End, Do: showFormatted},
		{Package: "fmt", Func: "(p *pp) doPrintln()", At: spec.End, Do: showFormatted},
		{Package: "fmt", Func: "(p *pp) printArg(arg)", Do: noteOperand},
		{Package: "fmt", Func: "Errorf()", Until: "go1.25", At: spec.BeforeCall("p.free"), Do: showWhole(agent.Fails, view("p.buf"))},
		{Package: "fmt", Func: "errorf()", Since: "go1.26", At: spec.BeforeCall("p.free"), Do: showWhole(agent.Fails, view("p.buf"))},

		{Package: "log", Func: "(l *Logger) output()", At: spec.BeforeCall("l.out.Write"), Do: showWhole(agent.Writes, view("*buf"))},
		{
			Package: "log/slog", Func: "(h *commonHandler) handle()", At: spec.BeforeCall("h.w.Write"),
			Do: showWhole(agent.Writes, view("*state.buf")),
		},

		{Package: "bytes", Func: "(b *Buffer) Write(p)", Do: showAppend(unread, view("p"))},
		{Package: "bytes", Func: "(b *Buffer) WriteString(s)", Do: showAppend(unread, "s")},
		{Package: "bytes", Func: "(b *Buffer) WriteByte(c)", Do: showAppendByte(unread, "c")},
		{Package: "bytes", Func: "(b *Buffer) WriteRune(r)", Do: showAppend(unread, "string(r)").And(multiByte)},
		{Package: "strings", Func: "(b *Builder) Write(p)", Do: showAppend("b.buf", view("p"))},
		{Package: "strings", Func: "(b *Builder) WriteString(s)", Do: showAppend("b.buf", "s")},
		{Package: "strings", Func: "(b *Builder) WriteByte(c)", Do: showAppendByte("b.buf", "c")},
		{Package: "strings", Func: "(b *Builder) WriteRune(r)", Do: showAppend("b.buf", "string(r)")},

		{Package: "bufio", Func: "(b *Writer) Write(p)", Do: showWrite(bufioStream, view("p"))},
		{Package: "bufio", Func: "(b *Writer) WriteString(s)", Do: showWrite(bufioStream, "s")},
		{Package: "bufio", Func: "(b *Writer) WriteByte(c)", Do: showWrite(bufioStream, "string([]byte{c})")},
		{Package: "bufio", Func: "(b *Writer) WriteRune(r)", Do: showWrite(bufioStream, "string(r)").And(multiByte)},
		{Package: "bufio", Func: "(b *Writer) Flush()", Do: noteFlush},
		{Package: "bufio", Func: "(b *Writer) Reset()", Do: endStream(bufioStream)},

		{Package: "os", Func: "(f *File) Write(b)", Do: showWrite(streamOf("f"), view("b"))},
		{Package: "os", Func: "(f *File) WriteAt(b)", Do: showWrite(noStream, view("b"))},
		{Package: "os", Func: "(f *File) Read(b)", At: spec.Results, Do: showFileRead("f", "b")},
		{Package: "os", Func: "(f *File) pread(b, offset)", At: spec.Results, Do: showFileReadAt("f", "b", "offset")},
		{Package: "os", Func: "(f *File) Seek()", Do: endStream(streamOf("f"))},
		{Package: "os", Func: "(f *File) Close()", Do: endStream(streamOf("f"))},
		{Package: "os", Func: "(f *File) readFrom()", Do: declineKernelCopy("0, false, nil")},
		{Package: "os", Func: "(f *File) writeTo()", Do: declineKernelCopy("0, false, nil")},
		{Package: "embed", Func: "(f *openFile) Read(b)", At: spec.Results, Do: showFileRead("f", "b")},
		{Package: "embed", Func: "(f *openFile) ReadAt(b, offset)", At: spec.Results, Do: showFileReadAt("f", "b", "offset")},
		{Package: "embed", Func: "(f *openFile) Close()", Do: endStream(streamOf("f"))},
		{Package: "embed", Func: "(f FS) ReadFile()", At: spec.BeforeCall("[]byte"), Do: showEmbedded},

		{Package: "compress/flate", Func: "(w *Writer) Write(data)", Do: showWrite(streamOf("w"), view("data"))},
		{Package: "compress/flate", Func: "(w *Writer) Reset()", Do: endStream(streamOf("w"))},
		{Package: "compress/flate", Func: "(w *Writer) Close()", Do: endStream(streamOf("w"))},
		{Package: "compress/gzip", Func: "(z *Reader) Read(p)", At: spec.Results, Do: showRead(agent.Unpacks, streamOf("z"), "p")},

		{Package: "net", Func: "(fd *netFD) Write(p)", Do: showWrite(streamOf("fd"), view("p"))},
		{Package: "net", Func: "(fd *netFD) writeBuffers(buffers)", Do: showBuffers},
		{Package: "net", Func: "(fd *netFD) Close()", Do: endStream(streamOf("fd"))},
		{Package: "net", Func: "sendFile(c, r) (written)", Do: showSentFile},
		{Package: "net", Func: "spliceFrom()", Do: declineKernelCopy("0, nil, false")},
		{Package: "net", Func: "spliceTo()", Do: declineKernelCopy("0, nil, false")},
		{Package: "crypto/tls", Func: "(c *Conn) Write(b)", Do: showWrite(streamOf("c"), view("b"))},
		{Package: "crypto/tls", Func: "(c *Conn) Close()", Do: endStream(streamOf("c"))},

		{Package: "net/textproto", Func: "(h MIMEHeader) Set(key, value)", Do: showHeader},
		{Package: "net/textproto", Func: "(h MIMEHeader) Add(key, value)", Do: showHeader},
		{Package: "net/http", Func: "(w *response) write(_, dataB, dataS)", Do: showResponse},
		{Package: "net/http", Func: "(w *response) finishRequest()", Do: endStream(streamOf("w"))},
		{Package: "net/http", Func: "(b *body) Read(p)", At: spec.Results, Do: showRead(agent.Reads, streamOf("b"), "p")},
		{Package: "net/http", Func: "(b *body) Close()", Do: endStream(streamOf("b"))},

		// HTTP/2 is a part of net/http up to Go 1.26, and a package of its own from Go 1.27.
		{Package: "net/http", Func: "(w *http2responseWriter) write(_, dataB, dataS)", Until: "go1.26", Do: showResponse},
		{Package: "net/http", Func: "(w *http2responseWriter) handlerDone()", Until: "go1.26", Do: endStream(streamOf("w"))},
		{Package: "net/http", Func: "(w *http2writeData) writeFrame()", Until: "go1.26", Do: noteRepeat},
		{
			Package: "net/http", Func: "(b *http2requestBody) Read(p)", Until: "go1.26",
			At: spec.Results, Do: showRead(agent.Reads, streamOf("b"), "p"),
		},
		{
			Package: "net/http", Func: "(b http2transportResponseBody) Read(p)", Until: "go1.26",
			At: spec.Results, Do: showRead(agent.Reads, streamOf("b.cs"), "p"),
		},
		{Package: "net/http/internal/http2", Func: "(w *responseWriter) write(_, dataB, dataS)", Since: "go1.27", Do: showResponse},
		{Package: "net/http/internal/http2", Func: "(w *responseWriter) handlerDone()", Since: "go1.27", Do: endStream(streamOf("w"))},
		{Package: "net/http/internal/http2", Func: "(w *writeData) writeFrame()", Since: "go1.27", Do: noteRepeat},
		{
			Package: "net/http/internal/http2", Func: "(b *requestBody) Read(p)", Since: "go1.27",
			At: spec.Results, Do: showRead(agent.Reads, streamOf("b"), "p"),
		},
		{
			Package: "net/http/internal/http2", Func: "(b transportResponseBody) Read(p)", Since: "go1.27",
			At: spec.Results, Do: showRead(agent.Reads, streamOf("b.cs"), "p"),
		},

		{Package: "database/sql", Func: "(rs *Rows) scanLocked()", Do: showRow},
	},
}
