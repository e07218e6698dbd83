package std

import (
	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
)

// provenance tells the agent which node of a template is running, and where in a file a text was read.
// Package html/template runs on text/template. The rows that show the text of a read are in text.go.
var provenance = spec.Table{
	Files: []spec.File{
		{Package: "runtime", Folder: added, Name: "goroutine.go"},
		{Package: "os", Folder: added, Name: "locate_os.go"},
		{Package: "embed", Folder: added, Name: "locate_embed.go"},
		{Package: "text/template", Folder: added, Name: "locate_template.go"},
		{Package: "text/template/parse", Folder: added, Name: "locate_parse.go"},
	},
	Hooks: []spec.Hook{
		{Package: "runtime", Struct: "g", Field: "rtsearch_search rtsearch_goroutineSearch"},

		{Package: "text/template", Func: "(t *Template) execute()", At: spec.BeforeCall("state.walk"), Do: enterTemplate("state")},
		{Package: "text/template", Func: "(s *state) walkTemplate()", At: spec.BeforeCall("newState.walk"), Do: enterTemplate("&newState")},
		// Without the hook in package fmt, an action that runs again for another kind of writer would pass for its first run.
		{Package: "text/template", Func: "(s *state) printValue()", At: PrintsString, Since: "go1.28", Do: EndCall()},
		// The escaper rewrites a template's text when the template first runs. The text matches when it is written.
		{Package: "html/template", Func: "(e *escaper) escapeText()", Do: noteRepeat},
		{Package: "text/template/parse", Struct: "Tree", Field: "rtsearch_file rtsearch_fileName"},
		{Package: "text/template/parse", Func: "(t *Tree) Parse(text)", Do: always("t.rtsearch_file = " + spec.Call(agent.FileOf, "text"))},
		// Each "define" and "block" in a source gets a tree of its own.
		{
			Package: "text/template/parse", Func: "(t *Tree) parse()", At: spec.BeforeEach("newT.text ="),
			Do: always("newT.rtsearch_file = t.rtsearch_file"),
		},
		{
			Package: "text/template/parse", Func: "(t *Tree) blockControl()", At: spec.BeforeEach("block.text ="),
			Do: always("block.rtsearch_file = t.rtsearch_file"),
		},

		{Package: "os", Func: "Chdir()", Do: always("defer rtsearch_noteDirectory()")},
		{Package: "os", Func: "(f *File) Chdir()", Do: always("defer rtsearch_noteDirectory()")},
		// A relative name counts from the working directory at the time of the opening.
		{Package: "os", Struct: "file", Field: "rtsearch_dir string"},
		{Package: "os", Struct: "root", Field: "rtsearch_dir string"},
		{Package: "os", Func: "OpenFile()", At: spec.Results, Do: spec.Action{Code: "rtsearch_opened"}},
		{Package: "os", Func: "OpenRoot()", At: spec.Results, Do: spec.Action{Code: "rtsearch_openedRoot"}},
		{Package: "os", Func: "(r *Root) OpenFile()", At: spec.Results, Do: spec.Action{Code: "r.rtsearch_opened"}},
		{Package: "os", Func: "(r *Root) OpenRoot()", At: spec.Results, Do: spec.Action{Code: "r.rtsearch_openedRoot"}},
		{Package: "os", Struct: "file", Field: "rtsearch_noted bool"},
		{
			Package: "os", Func: "(f *File) Read(b) (n)", At: spec.FinalReturn,
			Do: spec.Action{If: "!f.rtsearch_noted", Code: spec.Call(agent.NoteFileRead, "f.rtsearch_path()", "&f.rtsearch_noted", "b", "n")},
		},
		{Package: "embed", Func: "(f FS) ReadFile()", At: spec.BeforeCall("[]byte"), Do: noteEmbedded("ofile")},
		{Package: "embed", Func: "(f *openFile) Read()", Do: noteEmbedded("f").And("f.offset == 0")},

		{Package: "bufio", Func: "(s *Scanner) Text()", Do: noteScannedToken},
		{Package: "bufio", Func: "(s *Scanner) Bytes()", Do: noteScannedToken},
		{
			Package: "bufio", Func: "(b *Reader) ReadSlice() (line)", At: spec.FinalReturn,
			Do: whileSearching(spec.Call(agent.NoteToken, "b.rd", "b.buf[:b.w]", "line")),
		},
	},
}

// always returns an action that runs code whether or not a search is on.
func always(code string) spec.Action { return spec.Action{Code: code} }

// enterTemplate notes, until the function returns, that the template with the given state is running.
func enterTemplate(state string) spec.Action {
	return always("defer " + spec.Call(agent.EnterTemplate, state, "rtsearch_describe") + ".Resume()")
}

func noteEmbedded(file string) spec.Action {
	return always(spec.Call(agent.NoteEmbeddedRead, file+".f.name", file+".f.data"))
}

// These actions use the names that their rows give to receivers and parameters.
var (
	noteScannedToken = whileSearching(spec.Call(agent.NoteToken, "s.r", "s.buf[:s.end]", "s.token"))
	showEmbedded     = whileSearching(spec.Call(agent.Hook.WholeFile, agent.Reads, "ofile", "ofile.f.data"))
)

// showFileRead is like [showRead], for a file.
func showFileRead(file, buffer string) spec.Action {
	return always(spec.Call(agent.Hook.ReadFile, agent.Reads, streamOf(file), file, buffer) + ".Done")
}

// showFileReadAt is like [showFileRead], for a read at an offset.
func showFileReadAt(file, buffer, offset string) spec.Action {
	return always(spec.Call(agent.Hook.ReadFileAt, agent.Reads, file, buffer, offset) + ".Done")
}

// PrintsString is the place where the action of a template writes a plain string, which from Go 1.28 bypasses package fmt.
var PrintsString = spec.BeforeEach("if _, err := sw.WriteString(")
