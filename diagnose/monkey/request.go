package monkey

import (
	"bytes"
	"mime/multipart"
	"net/url"
	"slices"
	"strings"

	agentfault "github.com/rtsearch/rtsearch/agent/fault"
)

// A Request is an HTTP request of a monkey, in a form that can be stored and sent to any instance of the program.
// It has no host, so that even a stored request can go nowhere but to an instance.
type Request struct {
	// Server names one of the program's servers by the port that the program has asked for, such as ":8080".
	// The servers that have asked for any free port are named "#1", "#2" and so on, in the order of their start.
	Server    string  `json:"server"`
	Method    string  `json:"method"`
	Path      string  `json:"path"` // escaped, and without the query
	Fields    []Field `json:"fields,omitempty"`
	Multipart bool    `json:"multipart,omitempty"` // the form is sent as multipart/form-data
	JSON      string  `json:"json,omitempty"`      // the body, if it is JSON and not a form

	Fault *Fault `json:"fault,omitempty"`

	// Concurrent is a second request, which is sent while this request is being handled:
	// when the fault stalls a call, or at once for any other fault.
	Concurrent *Request `json:"meanwhile,omitempty"`

	// ExpectReply says that the handler has answered this request before, so that getting no reply is a hang.
	// Without it, the handler may be a long poll, which rightly waits for as long as its client stays.
	ExpectReply bool `json:"prompt,omitempty"`
}

// A Field is a named input of a request.
type Field struct {
	In    Location   `json:"in"`
	Name  string     `json:"name"`
	Value FieldValue `json:"value"`
}

// A Location is the part of a request that carries a field.
type Location string

const (
	inQuery  Location = "query"
	inForm   Location = "form"
	inFile   Location = "file" // an upload in a multipart form; the field's value is the file's content
	inHeader Location = "header"
	inCookie Location = "cookie"
)

// A FieldValue is the value of a field. It need not be UTF-8, so it is stored with the escapes of a URL's query.
type FieldValue string

// MarshalText implements [encoding.TextMarshaler].
func (v FieldValue) MarshalText() ([]byte, error) { return []byte(url.QueryEscape(string(v))), nil }

// UnmarshalText implements [encoding.TextUnmarshaler].
func (v *FieldValue) UnmarshalText(escaped []byte) error {
	text, err := url.QueryUnescape(string(escaped))
	*v = FieldValue(text)
	return err
}

// withFault returns a copy of the request that has the given fault, and no concurrent request.
// The caller may change the copy's fields.
func (r *Request) withFault(fault *Fault) *Request {
	clone := *r
	clone.Fields = slices.Clone(r.Fields)
	clone.Fault = fault
	clone.Concurrent = nil
	return &clone
}

// withoutFault is like withFault, but the copy has no fault.
func (r *Request) withoutFault() *Request { return r.withFault(nil) }

func (r *Request) hasFault(kind agentfault.Kind) bool { return r.Fault != nil && r.Fault.Kind == kind }

// isReadOnly reports whether the request has a method that should change nothing, and that takes no form.
func (r *Request) isReadOnly() bool { return r.Method == "GET" || r.Method == "HEAD" }

// hasField reports whether the request has a field with the given name in one of the given locations.
func (r *Request) hasField(name string, locations ...Location) bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool { return f.Name == name && slices.Contains(locations, f.In) })
}

// sentIn returns the location in which a field is really sent.
// Form fields move to the query if the request has no body, or if JSON takes up the body.
func (r *Request) sentIn(f Field) Location {
	if f.In == inForm && (r.isReadOnly() || r.JSON != "") {
		return inQuery
	}
	return f.In
}

// urlEncode returns the fields that are sent in a location, as in "a=1&b=2". It keeps their order.
func (r *Request) urlEncode(location Location) string {
	var pairs []string
	for _, f := range r.Fields {
		if r.sentIn(f) == location {
			pairs = append(pairs, url.QueryEscape(f.Name)+"="+url.QueryEscape(string(f.Value)))
		}
	}
	return strings.Join(pairs, "&")
}

// pathAndQuery returns the part of the request's URL that follows the host.
func (r *Request) pathAndQuery() string {
	if query := r.urlEncode(inQuery); query != "" {
		return r.Path + "?" + query
	}
	return r.Path
}

// key is the same for all requests with one method and URL.
func (r *Request) key() string { return r.Server + r.Method + r.pathAndQuery() }

// uploadName is the name of each file that a monkey uploads.
const uploadName = "monkey.txt"

// body returns the request's body and its Content-Type. Both are empty if the request has no body.
func (r *Request) body() (body []byte, contentType string) {
	switch {
	case r.JSON != "":
		return []byte(r.JSON), "application/json"
	case r.isReadOnly():
		return nil, ""
	case !r.Multipart:
		return []byte(r.urlEncode(inForm)), "application/x-www-form-urlencoded"
	}
	var buffer bytes.Buffer // writes to a buffer cannot fail
	form := multipart.NewWriter(&buffer)
	for _, f := range r.Fields {
		switch f.In {
		case inForm:
			_ = form.WriteField(f.Name, string(f.Value))
		case inFile:
			file, _ := form.CreateFormFile(f.Name, uploadName)
			_, _ = file.Write([]byte(f.Value))
		}
	}
	_ = form.Close()
	return buffer.Bytes(), form.FormDataContentType()
}

// isHeaderName reports whether name is valid as the name of an HTTP header or of a cookie.
func isHeaderName(name string) bool {
	isForbidden := func(r rune) bool { return r <= ' ' || r > '~' || strings.ContainsRune(`"(),/:;<=>?@[\]{}`, r) }
	return name != "" && !strings.ContainsFunc(name, isForbidden)
}
