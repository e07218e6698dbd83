package recording

import (
	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/std"
)

// The functions in this file take and return Go source.

// view returns a byte slice as a string, without a copy.
func view(bytes string) string { return "rt.View(" + bytes + ")" }

func addText(kind record.Kind, name, text string) spec.Action {
	return whileRecording(spec.Call(record.AddText, kind, name, text))
}

// A description is the name of a stream that is no file. It has a type of its own, so that spec.Call quotes it.
type description string

func addWritten(stream string, name any, text string) spec.Action {
	return whileRecording(spec.Call(record.AddWritten, stream, name, text))
}

// AddMessage returns an action that records a text which is sent on its own, and not as a piece of a stream.
// The name says where it goes, in angle brackets.
func AddMessage(name, text string) spec.Action {
	return whileRecording(spec.Call(record.AddMessage, description(name), text))
}

// formatting records the texts that the standard library puts together in memory. Buffers and
// builders need no hooks: their pieces come from the scope, and their contents return to it.
var formatting = spec.Table{
	Hooks: []spec.Hook{
		{Package: "fmt", Func: "(p *pp) doPrintf(format)", At: spec.End, Do: addFormatted("format")},
		{Package: "fmt", Func: "(p *pp) doPrint()", At: spec.End, Do: addFormatted(`""`)},
		{Package: "fmt", Func: "(p *pp) doPrintln()", At: spec.End, Do: addFormatted(`""`)},
		// The write that empties a buffer has the stack of whichever call has filled it up.
		{Package: "bufio", Func: "(b *Writer) Write(p)", Do: addText(record.Buffered, `""`, view("p")).And("len(p) >= 8")},
	},
}

func addFormatted(format string) spec.Action {
	return whileRecording(spec.Call(record.AddFormatted, format, "p.buf"))
}

// templates records which node of a template writes which text. Package html/template runs on text/template.
var templates = spec.Table{
	Files: []spec.File{{Package: "text/template/parse", Folder: added, Name: "record_parse.go"}},
	Hooks: []spec.Hook{
		{Package: "text/template/parse", Struct: "Tree", Field: "rtsearch_source uint64"},
		{
			Package: "text/template/parse", Func: "(t *Tree) Parse(text)",
			Do: whileRecording("t.rtsearch_source = " + spec.Call(record.AddTemplateSource, "t.Name", "text")),
		},
		// Each "define" and "block" in a source gets a tree of its own.
		{
			Package: "text/template/parse", Func: "(t *Tree) parse()", At: spec.BeforeEach("newT.text ="),
			Do: whileRecording("newT.rtsearch_source = t.rtsearch_source"),
		},
		{
			Package: "text/template/parse", Func: "(t *Tree) blockControl()", At: spec.BeforeEach("block.text ="),
			Do: whileRecording("block.rtsearch_source = t.rtsearch_source"),
		},
		{
			Package: "text/template", Func: "(s *state) walk(_, node)", At: spec.BeforeEach("if _, err := s.wr.Write("),
			Do: whileRecording(addNode(record.TemplateText, view("node.Text"))),
		},
		{
			Package: "text/template", Func: "(s *state) printValue(node)", At: spec.BeforeCall("fmt.Fprint"),
			Do: whileRecording("text, _ := iface.(string); " + addNode(record.TemplateAction, "text")),
		},
		{
			Package: "text/template", Func: "(s *state) printValue(node, v)", At: std.PrintsString, Since: "go1.28",
			Do: whileRecording(addNode(record.TemplateAction, "v.String()")),
		},
	},
}

func addNode(kind record.Kind, text string) string {
	return spec.Call(record.AddTemplateOutput, kind, "parse.Rtsearch_source(node)", "int(node.Position())", "s.wr", text)
}

// files records what is read from files and written to them.
var files = spec.Table{
	Systems: spec.Mapping,
	Files: []spec.File{
		{Package: "os", Folder: added, Name: "record_os.go"},
		{Package: "net", Folder: added, Name: "record_net.go"},
	},
	Hooks: []spec.Hook{
		{Package: "os", Func: "Chdir()", At: spec.BeforeEach("return nil"), Do: whileRecording("rtsearch_recordDirectory()")},
		{Package: "os", Func: "(f *File) Chdir()", At: spec.BeforeEach("return nil"), Do: whileRecording("rtsearch_recordDirectory()")},

		{Package: "os", Struct: "file", Field: "rtsearch_offset int64"},
		{
			Package: "os", Func: "(f *File) Read(b) (n)", At: spec.BeforeEach("return n,"),
			Do: whileRecording(spec.Call(record.AddFileRead, "f.name", "&f.rtsearch_offset", "b[:max(n, 0)]")),
		},
		{
			Package: "os", Func: "(f *File) Seek()", At: spec.BeforeEach("return r, nil"),
			Do: whileRecording(spec.Call(record.SetOffset, "&f.rtsearch_offset", "r")),
		},
		{Package: "os", Func: "(f *File) Write(b)", At: spec.BeforeCall("f.write"), Do: addWritten("f", "f.name", view("b"))},
		{Package: "os", Func: "(f *File) WriteAt(b)", At: spec.BeforeEach("for len("), Do: addWritten("f", "f.name", view("b"))},
		// The kernel can copy a file with no read or write that a hook would see. These are the returns after it has.
		{Package: "os", Func: "(f *File) WriteTo()", At: spec.BeforeEach("return n, f.wrapErr"), Do: addCopied("f")},
		{Package: "os", Func: "(f *File) ReadFrom(r)", At: spec.BeforeEach("return n, f.wrapErr"), Do: addCopied("r")},
		{
			Package: "net", Func: "sendFile(_, r) (written)", At: spec.BeforeCall("wrapSyscallError"),
			Do: whileRecording("rtsearch_recordCopy(r)").And("written > 0"),
		},

		{Package: "embed", Func: "(f FS) ReadFile()", At: spec.BeforeCall("[]byte"), Do: addEmbedded("ofile")},
		{Package: "embed", Func: "(f *openFile) Read()", Do: addEmbedded("f").And("f.offset == 0")},

		{Package: "database/sql", Func: "(rs *Rows) scanLocked()", Do: AddColumns("rs.lastcols")},
	},
}

func addCopied(reader string) spec.Action {
	return whileRecording("Rtsearch_recordCopy(" + reader + ")")
}

func addEmbedded(file string) spec.Action {
	return whileRecording(spec.Call(record.AddEmbeddedRead, file+".f.name", file+".f.data"))
}

// network records what is sent, before it is compressed or encrypted, and what is received.
var network = spec.Table{
	Hooks: append([]spec.Hook{
		{Package: "net", Func: "(fd *netFD) Write(p)", Do: addWritten("fd", description(record.Connection), view("p"))},
		{
			Package: "net", Func: "(fd *netFD) writeBuffers(buffers)",
			Do: whileRecording("for _, b := range *buffers { " + addWritten("fd", description(record.Connection), view("b")).Code + " }"),
		},
		{Package: "crypto/tls", Func: "(c *Conn) Write(b)", Do: addWritten("c", description(record.Connection), view("b"))},
		{Package: "compress/flate", Func: "(w *Writer) Write(data)", Do: addWritten("w", description(record.Compressor), view("data"))},
	}, connectionHooks...),
}

var addRequest = whileRecording(spec.Call(record.AddRequest, "req.Method", "req.RequestURI", "req.Header"))

// requests records the requests and responses of package net/http, and follows a request to its handler.
var requests = spec.Table{
	Hooks: []spec.Hook{
		{Package: "net/http", Struct: "pattern", Field: "rtsearch_registration uint64"},
		{
			Package: "net/http", Func: "(mux *ServeMux) registerErr()", At: spec.BeforeCall("mux.mu.Lock"),
			Do: whileRecording("pat.rtsearch_registration = " + spec.Call(record.Registering)),
		},
		{
			Package: "net/http", Func: "(mux *ServeMux) findHandler()", At: spec.BeforeEach("return n.handler,"),
			Do: whileRecording(spec.Call(record.Handling, "n.pattern.rtsearch_registration")),
		},
		{Package: "net/http", Func: "(sh serverHandler) ServeHTTP(_, req)", Until: "go1.27", Do: addRequest},
		{Package: "net/http", Func: "(s *Server) serveHTTP(_, req)", Since: "go1.28", Do: addRequest},
		{Package: "net/http", Func: "send(req)", Do: addHeaders("req.Header")},
		{
			Package: "net/http", Func: "(t *Transport) roundTrip()", At: spec.BeforeEach("resp.Request ="),
			Do: whileRecording(spec.Call(record.AddReceivedHeaders, "resp.Header")),
		},
		{
			Package: "net/http", Func: "send()", At: spec.BeforeEach("if resp.Body == nil"),
			Do: whileRecording(spec.Call(record.AddReceivedHeaders, "resp.Header")),
		},
		{Package: "net/http", Func: "(b *body) Read(p)", At: spec.Results, Do: addBody},
		{Package: "net/http", Func: "(w *response) write(_, dataB, dataS)", Do: addResponse},
		{Package: "net/http/httptest", Func: "(rw *ResponseRecorder) WriteHeader()", Do: addHeaders("rw.HeaderMap")},
		{Package: "net/http", Func: "(w *response) WriteHeader()", At: spec.BeforeEach("w.wroteHeader = true"), Do: addHeaders("w.handlerHeader")},

		// HTTP/2 is a part of net/http up to Go 1.26, and a package of its own from Go 1.27.
		{Package: "net/http", Func: "(w *http2responseWriter) write(_, dataB, dataS)", Until: "go1.26", Do: addResponse},
		{
			Package: "net/http", Func: "(rws *http2responseWriterState) writeHeader()", Until: "go1.26",
			At: spec.BeforeEach("rws.wroteHeader = true"), Do: addHeaders("rws.handlerHeader"),
		},
		{Package: "net/http", Func: "(b *http2requestBody) Read(p)", Until: "go1.26", At: spec.Results, Do: addBody},
		{Package: "net/http", Func: "(b http2transportResponseBody) Read(p)", Until: "go1.26", At: spec.Results, Do: addBody},
		{Package: "net/http/internal/http2", Func: "(w *responseWriter) write(_, dataB, dataS)", Since: "go1.27", Do: addResponse},
		{
			Package: "net/http/internal/http2", Func: "(rws *responseWriterState) writeHeader()", Since: "go1.27",
			At: spec.BeforeEach("rws.wroteHeader = true"), Do: addHeaders("rws.handlerHeader"),
		},
		{Package: "net/http/internal/http2", Func: "(b *requestBody) Read(p)", Since: "go1.27", At: spec.Results, Do: addBody},
		{Package: "net/http/internal/http2", Func: "(b transportResponseBody) Read(p)", Since: "go1.27", At: spec.Results, Do: addBody},
	},
}

func addHeaders(headers string) spec.Action {
	return whileRecording(spec.Call(record.AddSentHeaders, headers))
}

// These actions use the names that their rows give to receivers and parameters.
var (
	// addResponse records a piece of a response. The method gets either bytes or a string, and the other is empty.
	addResponse = whileRecording(addWritten("w", description(record.Response), view("dataB")).Code + "; " +
		addWritten("w", description(record.Response), "dataS").Code)

	addBody = spec.Action{Code: "record.BodyBuffer(p).Done"}
)
