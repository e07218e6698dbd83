//go:build ignore

// This file is added to encoding/json, in a build for rtsearch monkey. It reports what JSON a handler expects.

package json

import (
	"encoding"
	"reflect"
	"strconv"
	"strings"

	rtsearch_fault "runtime.rtsearch/agent/fault"
)

// rtsearch_noteTarget reports a sample of the JSON that would fit v, into which a handler is decoding.
func rtsearch_noteTarget(v any) {
	if t := reflect.TypeOf(v); t != nil && rtsearch_fault.HasRequest() {
		rtsearch_fault.NoteKey("json", rtsearch_sample(t, 4))
	}
}

// rtsearch_sample returns JSON that fits a type, down to the given depth.
// Its strings are empty, and rtsearch monkey fills them in.
func rtsearch_sample(t reflect.Type, depth int) string {
	switch kind := t.Kind(); {
	case depth == 0:
	case t.String() == "time.Time":
		return `"2024-01-02T03:04:05Z"`
	case kind == reflect.Pointer && t.Elem().Kind() != reflect.Pointer:
		return rtsearch_sample(t.Elem(), depth)
	case kind == reflect.String, kind == reflect.Interface,
		reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]()):
		return `""`
	case kind == reflect.Bool:
		return "true"
	case kind <= reflect.Float64:
		return "1"
	case kind == reflect.Slice, kind == reflect.Array:
		return "[" + rtsearch_sample(t.Elem(), depth-1) + "]"
	case kind == reflect.Map:
		return `{"1":` + rtsearch_sample(t.Elem(), depth-1) + "}"
	case kind == reflect.Struct:
		var members []string
		for _, field := range reflect.VisibleFields(t) {
			name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
			if !field.IsExported() || name == "-" || field.Anonymous && name == "" {
				continue
			}
			if name == "" {
				name = field.Name
			}
			value := rtsearch_sample(field.Type, depth-1)
			if strings.Contains(options, "string") {
				value = strconv.Quote(value)
			}
			members = append(members, strconv.Quote(name)+":"+value)
		}
		return "{" + strings.Join(members, ",") + "}"
	}
	return "null"
}
