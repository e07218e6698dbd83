package monkey

import (
	"encoding/json"
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/jsontree"
)

// This file makes the requests of the input inducer. Each differs from an endpoint's request in one input.

// An invalidValue is a value for an input, with the words that describe it in a report.
type invalidValue struct{ description, value string }

// invalidValues has the values that handlers are least likely to expect.
var invalidValues = []invalidValue{
	{"empty", ""},
	{"a space", " "},
	{"zero", "0"},
	{"negative", "-1"},
	{"large", "1000000"},
	{"the largest integer", "9223372036854775807"},
	{"too large", "99999999999999999999"},
	{"a fraction", "0.5"},
	{"NaN", "NaN"},
	{"a letter", "x"},
	{"long", strings.Repeat("x", 1025)},
	{"punctuation", `%'"([{<*\`},
	{"separators", ",:;-./=@"},
	{"not ASCII", "é世😀"},
	{"not UTF-8", "\xff\xfe"},
}

// invalidRequests returns copies of the endpoint's request, each with one invalid field, wildcard or JSON member.
func (m *monkey) invalidRequests(e *endpoint) []*Request {
	var requests []*Request
	for _, f := range m.fieldsToInvalidate(e) {
		requests = append(requests, withInvalidField(e.request, f, m.session.options[f.Name])...)
	}
	requests = append(requests, withInvalidWildcards(e.request, e.result.route)...)
	if e.request.JSON != "" {
		requests = append(requests, m.withInvalidJSON(e.request)...)
	}
	return requests
}

// markInvalid returns a copy of r whose fault says that the input is as described. The caller makes it so.
func markInvalid(r *Request, input, description string) *Request {
	return r.withFault(&Fault{Kind: faultInvalidInput, Detail: input + " is " + description, input: input})
}

// fieldsToInvalidate returns the fields of the endpoint's request, and the headers and cookies that the program
// has looked for. It leaves out credentials. An input that a middleware reads is returned for only one endpoint,
// since the middleware does the same for all.
func (m *monkey) fieldsToInvalidate(e *endpoint) []Field {
	fields := slices.Clone(e.request.Fields)
	for _, l := range e.result.lookups {
		if l.byMiddleware && !m.firstTime("lookup", l.position, l.in, l.name) {
			fields = slices.DeleteFunc(fields, func(f Field) bool { return f.Name == l.name })
			continue
		}
		field := Field{In: l.in, Name: l.name}
		canBeAdded := (l.in == inHeader || l.in == inCookie) && isHeaderName(l.name)
		if canBeAdded && !slices.Contains(fields, field) && !e.request.hasField(l.name, l.in) {
			fields = append(fields, field)
		}
	}
	return slices.DeleteFunc(fields, func(f Field) bool { return m.guide().isCredential(f.Name) })
}

// withInvalidField returns copies of r in which a field is missing, has an invalid value,
// or has one of the options that a form has offered for it.
func withInvalidField(r *Request, field Field, options []string) []*Request {
	input := fmt.Sprintf("%s %q", field.In, field.Name)
	withoutField := func(description string) *Request {
		invalid := markInvalid(r, input, description)
		invalid.Fields = slices.DeleteFunc(invalid.Fields, func(f Field) bool { return f.In == field.In && f.Name == field.Name })
		return invalid
	}
	var requests []*Request
	if r.hasField(field.Name, field.In) {
		requests = append(requests, withoutField("missing"))
	}
	values := slices.Clone(invalidValues)
	for _, option := range options {
		values = append(values, invalidValue{fmt.Sprintf("its option %q", option), option})
	}
	for _, v := range values {
		invalid := withoutField(v.description)
		invalid.Fields = append(invalid.Fields, Field{In: field.In, Name: field.Name, Value: FieldValue(v.value)})
		requests = append(requests, invalid)
	}
	return requests
}

// withInvalidWildcards returns copies of r in which one variable segment of the path has an invalid value.
// route is the route that r has matched, or nil.
func withInvalidWildcards(r *Request, route *Route) []*Request {
	var requests []*Request
	for i, name := range route.wildcards(r.Path) {
		segments := strings.Split(r.Path, "/")
		for _, v := range invalidValues {
			segments[i] = url.PathEscape(v.value)
			invalid := markInvalid(r, fmt.Sprintf("path %q", name), v.description)
			invalid.Path = strings.Join(segments, "/")
			requests = append(requests, invalid)
		}
	}
	return requests
}

// withInvalidJSON returns copies of r in which the whole JSON body, or one of its members, is invalid.
func (m *monkey) withInvalidJSON(r *Request) []*Request {
	var requests []*Request
	add := func(input, description, body string) {
		invalid := markInvalid(r, input, description)
		invalid.JSON = body
		requests = append(requests, invalid)
	}
	addMember := func(path jsontree.Path, description string, value any) {
		tree := jsontree.Replace(jsontree.Decode(r.JSON), path, value)
		add(fmt.Sprintf("member %q", path.String()), description, jsontree.Encode(tree))
	}
	for _, body := range []string{"null", "{}", "[]", "{"} {
		add("the body", body, body)
	}
	for leaf := range jsontree.Leaves(r.JSON) {
		if len(leaf.Path) == 0 || m.guide().isCredential(leaf.Name()) {
			continue
		}
		// Empty the leaf, and each object or array around it.
		for length := 1; length <= len(leaf.Path); length++ {
			path := leaf.Path[:length]
			if !m.firstTime("member", r.JSON, []any(path)) {
				continue
			}
			addMember(path, "null", nil)
			if length < len(leaf.Path) {
				addMember(path, "an empty list", []any{})
			}
		}
		// Keep the leaf's type, or the decoder would reject the body before the handler's own code saw it.
		for _, v := range invalidValues {
			switch leaf.Value.(type) {
			case string:
				addMember(leaf.Path, v.description, v.value)
			case json.Number:
				if json.Valid([]byte(v.value)) {
					addMember(leaf.Path, v.description, json.Number(v.value))
				}
			}
		}
	}
	return requests
}
