package monkey

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/jsontree"
)

// This file gives a request the inputs that its handler needs, with values that the handler is likely to accept.

// samples has a valid value for each type of HTML input that would reject "1".
// An input whose name ends in the type's name, such as "feed_url", gets the same value.
var samples = []struct{ inputType, value string }{
	{"email", "monkey@example.invalid"},
	{"url", "http://example.invalid/"},
	{"datetime-local", "2024-01-02T03:04"},
	{"date", "2024-01-02"},
	{"time", "03:04"},
	{"color", "#336699"},
	{"password", "Monkey-2024!"},
}

// sample returns the guide's value for an input, or else a value that the input is likely to accept.
// inputType is the type attribute of an HTML input, or "" if it is unknown.
func (g *Guide) sample(name, inputType string) FieldValue {
	if value, ok := g.valueFor(name); ok {
		return FieldValue(value)
	}
	if isPasswordName(name) {
		inputType = "password"
	}
	for _, s := range samples {
		if inputType == s.inputType || strings.HasSuffix(strings.ToLower(name), s.inputType) {
			return FieldValue(s.value)
		}
	}
	return "1" // valid as a string, a number and a boolean
}

// addMissingInputs returns a copy of r with samples for the inputs that the program has looked for in vain.
// It returns nil if there is nothing to add. It adds no cookie, and no header other than a CSRF token.
func (g *Guide) addMissingInputs(r *Request, lookups []lookup) *Request {
	fuller := r.withoutFault()
	add := func(location Location, name string) {
		fuller.Fields = append(fuller.Fields, Field{In: location, Name: name, Value: g.sample(name, "")})
	}
	for _, l := range lookups {
		switch {
		case l.in == inJSONBody:
			if !r.isReadOnly() && fuller.JSON == "" && !l.byMiddleware && !g.submitsForm(r) {
				fuller.JSON = g.fillJSON(l.name)
			}
		case l.name == "" || fuller.hasField(l.name, inQuery, inForm, inFile, inHeader):
			// Nothing is missing.
		case l.in == inFile && !r.isReadOnly():
			fuller.Multipart = true
			add(inFile, l.name)
		case l.in == inHeader && isHeaderName(l.name) && isCSRFName(l.name):
			add(inHeader, l.name)
		case l.in == inForm, l.in == inQuery:
			add(l.in, l.name)
		case l.in == inQueryOrForm:
			add(inQuery, l.name)
			if !r.isReadOnly() {
				add(inForm, l.name)
			}
		}
	}
	if len(fuller.Fields) == len(r.Fields) && fuller.JSON == r.JSON {
		return nil
	}
	return fuller
}

// submitsForm reports whether r needs its body for a form: it uploads a file, or has a form field
// that is not a credential.
func (g *Guide) submitsForm(r *Request) bool {
	return slices.ContainsFunc(r.Fields, func(f Field) bool {
		return f.In == inFile || f.In == inForm && !g.isCredential(f.Name)
	})
}

// fillJSON completes a sample document that a hook has made for the type that the handler decodes.
// Members get the guide's values, and the remaining empty strings get samples.
func (g *Guide) fillJSON(document string) string {
	filled := jsontree.Decode(document)
	for leaf := range jsontree.Leaves(document) {
		value, inGuide := g.valueFor(leaf.Name())
		_, isString := leaf.Value.(string)
		switch {
		case inGuide && !isString && json.Valid([]byte(value)):
			filled = jsontree.Replace(filled, leaf.Path, json.RawMessage(value))
		case inGuide && isString, leaf.Value == "":
			filled = jsontree.Replace(filled, leaf.Path, string(g.sample(leaf.Name(), "")))
		}
	}
	return jsontree.Encode(filled)
}

// minimalJSON returns a JSON object with only its ids, and the members that the guide has values for.
// It returns "" if that would keep all members or none, or if the document is not an object.
func (g *Guide) minimalJSON(document string) string {
	object, _ := jsontree.Decode(document).(map[string]any)
	members := len(object)
	maps.DeleteFunc(object, func(name string, _ any) bool {
		_, inGuide := g.valueFor(name)
		return !inGuide && !isIDName(name)
	})
	if len(object) == members || len(object) == 0 {
		return ""
	}
	return jsontree.Encode(object)
}
