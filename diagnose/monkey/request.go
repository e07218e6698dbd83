package monkey

import (
	"bytes"
	"cmp"
	"fmt"
	"mime/multipart"
	"net/url"
	"path"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// A Request is one step of a monkey. It names no host, and so can go to no other than an instance.
type Request struct {
	Server    string  `json:"server"` // the port that it has asked for, as ":8080"; or "#1" for the first that takes any
	Method    string  `json:"method"`
	Path      string  `json:"path"` // escaped
	Fields    []Field `json:"fields,omitempty"`
	Multipart bool    `json:"multipart,omitempty"`
	JSON      string  `json:"json,omitempty"` // the body, in the place of a form

	Fault     *Fault   `json:"fault,omitempty"`
	Meanwhile *Request `json:"meanwhile,omitempty"` // sent when the fault strikes; with no site for that, at once
	// Prompt says that its handler is known to answer. Any other may be waiting for news, for as long as its client stays.
	Prompt bool `json:"prompt,omitempty"`
}

// A Field is an input.
type Field struct {
	In    Part   `json:"in"`
	Name  string `json:"name"`
	Value Text   `json:"value"`
}

// A Part is one of a request.
type Part string

// The parts.
const (
	Query  Part = "query"
	Form   Part = "form"
	File   Part = "file"
	Header Part = "header"
	Cookie Part = "cookie"
)

// A Text is stored as in a URL, since it need not be UTF-8.
type Text string

// MarshalText implements [encoding.TextMarshaler].
func (t Text) MarshalText() ([]byte, error) { return []byte(url.QueryEscape(string(t))), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (t *Text) UnmarshalText(escaped []byte) error {
	text, err := url.QueryUnescape(string(escaped))
	*t = Text(text)
	return err
}

// A Fault is what goes wrong for a request, or for a test.
type Fault struct {
	Kind   agent.Fault `json:"kind"`
	Detail string      `json:"detail,omitempty"` // which input is invalid, and how, in words
	input  string      // which input is invalid; this is not stored

	// The call that it strikes, if any.
	File string `json:"file,omitempty"`
	Line int    `json:"line,omitempty"`
	Expr string `json:"expr,omitempty"`
	Turn int    `json:"turn,omitempty"` // how many calls on that line come first
}

// The faults that need nothing of the program.
const (
	InvalidInput agent.Fault = "invalid-input"
	Twice        agent.Fault = "twice"
)

// site returns the place of the call, as an order has it.
func (f *Fault) site() string {
	if f.File == "" {
		return ""
	}
	return fmt.Sprint(path.Base(f.File), ":", f.Line)
}

func (f *Fault) order(number uint32) string {
	if f == nil {
		f = &Fault{Kind: agent.NoFault}
	}
	return fmt.Sprint(number, " ", f.Kind, " ", f.Turn, " ", f.site())
}

// String says what happens, in a few words.
func (f *Fault) String() string {
	text := string(f.Kind)
	if f.Detail != "" {
		text += ": " + f.Detail
	}
	if f.File != "" {
		text += " at " + f.site()
	}
	if f.Turn > 0 {
		text += fmt.Sprintf(", in its operation %d", f.Turn+1)
	}
	return text
}

// with returns a copy that has a fault.
func (r *Request) with(fault *Fault) *Request {
	other := *r
	other.Fields, other.Fault, other.Meanwhile = slices.Clone(r.Fields), fault, nil
	return &other
}

func (r *Request) is(kind agent.Fault) bool { return r.Fault != nil && r.Fault.Kind == kind }

func (r *Request) isSafe() bool { return r.Method == "GET" || r.Method == "HEAD" }

func (r *Request) has(name string, parts ...Part) bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Name == name && slices.Contains(parts, f.In) })
}

// partOf returns where a field goes in the end. A form needs a body of its own.
func (r *Request) partOf(f Field) Part {
	if f.In == Form && (r.isSafe() || r.JSON != "") {
		return Query
	}
	return f.In
}

func (r *Request) encode(part Part) string {
	var pairs []string
	for _, f := range r.Fields {
		if r.partOf(f) == part {
			pairs = append(pairs, url.QueryEscape(f.Name)+"="+url.QueryEscape(string(f.Value)))
		}
	}
	return strings.Join(pairs, "&")
}

func (r *Request) target() string {
	if query := r.encode(Query); query != "" {
		return r.Path + "?" + query
	}
	return r.Path
}

// body returns that, and its type.
func (r *Request) body() (text []byte, kind string) {
	switch {
	case r.JSON != "":
		return []byte(r.JSON), "application/json"
	case r.isSafe():
		return nil, ""
	case !r.Multipart:
		return []byte(r.encode(Form)), "application/x-www-form-urlencoded"
	}
	var b bytes.Buffer // which cannot fail
	w := multipart.NewWriter(&b)
	for _, f := range r.Fields {
		switch f.In {
		case Form:
			_ = w.WriteField(f.Name, string(f.Value))
		case File:
			part, _ := w.CreateFormFile(f.Name, fileName)
			_, _ = part.Write([]byte(f.Value))
		}
	}
	_ = w.Close()
	return b.Bytes(), w.FormDataContentType()
}

const fileName = "monkey.txt"

// curl returns a command that sends the request to the program, when that runs as usual.
func (r *Request) curl(scheme string) string {
	r = r.with(nil)
	for i, f := range r.Fields {
		if tokenName().MatchString(f.Name) {
			r.Fields[i].Value = "TOKEN"
		}
	}
	words := []string{"curl", "-g", "--path-as-is", "-b", "jar", "-c", "jar"}
	if !strings.ContainsAny(r.Path, "[]{}.") {
		words = slices.Delete(words, 1, 3)
	}
	if scheme == "https" {
		words = append(words, "-k") // the certificate is not for localhost
	}
	if r.Method != "GET" {
		words = append(words, "-X", r.Method)
	}
	for _, f := range r.Fields {
		switch part := r.partOf(f); {
		case part == Header && f.Value == "":
			words = append(words, "-H", f.Name+";")
		case part == Header:
			words = append(words, "-H", f.Name+": "+string(f.Value))
		case part == Cookie:
			words = append(words, "-b", f.Name+"="+string(f.Value))
		case part == Form && r.Multipart:
			words = append(words, "--form-string", f.Name+"="+string(f.Value))
		case part == File: // quoted, or a value that starts with @ would name a file of the user's
			words = append(words, "-F", f.Name+`="`+strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(string(f.Value))+`";filename=`+fileName)
		}
	}
	if r.JSON != "" {
		words = append(words, "-H", "Content-Type: application/json")
	}
	if body := cmp.Or(r.JSON, r.encode(Form)); body != "" && !r.Multipart {
		words = append(words, "--data-raw", body)
	}
	port := r.Server
	if !strings.HasPrefix(port, ":") {
		port = ":PORT"
	}
	return shell.Join(append(words, scheme+"://localhost"+port+r.target())...)
}

// script returns the lines of a shell script that sends some requests. A fault is a comment, since curl cannot cause it.
func script(requests []*Request, scheme func(server string) string) (lines []string) {
	for _, r := range requests {
		line := r.curl(scheme(r.Server))
		if r.Meanwhile != nil {
			line += " &"
		}
		if r.Fault != nil {
			line += "  # " + strings.Join(strings.Fields(r.Fault.String()), " ")
		}
		lines = append(lines, line)
		if r.Meanwhile != nil {
			lines = append(lines, r.Meanwhile.curl(scheme(r.Meanwhile.Server)))
		}
	}
	return lines
}
