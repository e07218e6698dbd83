package value

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// Line returns the text of a value, on one line. The program's texts are in Go's quotes.
func Line(node *api.Value) string { return layout{}.format(node, top) }

// Lines is like [Line], but gives each part of a long value a line of its own.
func Lines(node *api.Value) string { return layout{wrap: true}.format(node, top) }

// A layout says where the text of a value breaks.
type layout struct {
	wrap   bool
	indent string // the tabs that start the present line
}

// wrapWidth is the length beyond which [Lines] breaks the text of a value.
const wrapWidth = 80

// A position says how much the reader knows of a value's type already.
type position int

const (
	top    position = iota // nothing
	inside                 // the static type, from the enclosing value
)

// format returns the text of a value.
func (l layout) format(node *api.Value, at position) string {
	name := shortName(node.Type)
	// The dynamic type of a value in an interface is news, unless the literal implies it.
	isNews := node.Interface != "" && !slices.Contains(impliedTypes, name)
	prefix := ""
	if at == top || isNews {
		prefix = name + " "
	}
	if node.Message != nil {
		return name + "(" + quote(node.Message) + ")"
	}
	switch node.Kind {
	case api.KindUnreadable:
		return "(unreadable: " + node.Reason + ")"
	case api.KindCycle:
		return name + " (cycle)"
	case api.KindNil:
		if node.Type == "nil" || at == inside && node.Interface == "" {
			return "nil"
		}
		return name + " nil"
	case api.KindTime:
		return fmt.Sprintf("%s(%s)", name, node.Value)
	case api.KindBytes:
		if node.Value != nil {
			return name + "(" + quote(node) + ")"
		}
		return prefix + sizes(node, at) + formatBinary(node)
	case api.KindPointer:
		if node.Target == nil {
			return "(" + name + ")(" + node.Address + ")"
		}
		if isNews {
			at = top
		}
		return "*" + l.format(node.Target, at)
	case api.KindStruct:
		if len(node.Fields) == 0 && node.Omitted > 0 {
			prefix = name + " " // The type is all that there is to show.
		} else if prefix == "" && node.Address != "" {
			prefix = "*"
		}
		return prefix + l.formatParts(node, "{", "}")
	case api.KindMap:
		return prefix + l.formatParts(node, "{", "}")
	case api.KindArray, api.KindSlice:
		return prefix + sizes(node, at) + l.formatParts(node, "[", "]")
	case api.KindChan:
		return name + " " + l.formatChan(node)
	case api.KindFunc:
		if !l.wrap || len(node.Fields) == 0 {
			return shortName(fmt.Sprint(node.Value))
		}
		return shortName(fmt.Sprint(node.Value)) + " " + l.formatParts(node, "{", "}")
	}
	isBuilder := node.Kind == api.KindString && (strings.TrimPrefix(name, "*") == "strings.Builder" || node.Address != "")
	if isBuilder || isNews && node.Constant == "" {
		return name + "(" + formatScalar(node) + ")"
	}
	return formatScalar(node)
}

// impliedTypes are the types that go without saying in an interface. Decoded JSON consists of them.
var impliedTypes = []string{"bool", "int", "float64", "string", "[]any", "map[string]any"}

// formatScalar returns the text of a boolean, a number, a duration or a string.
func formatScalar(node *api.Value) string {
	if node.Kind == api.KindString {
		return quote(node)
	}
	text := fmt.Sprint(node.Value)
	if number, ok := node.Value.(float64); ok {
		encoded, _ := json.Marshal(number) // Unlike fmt, it gives a million no exponent.
		text = string(encoded)
	}
	switch {
	case node.Kind == api.KindDuration:
		nanoseconds, _ := strconv.ParseInt(text, 10, 64)
		return time.Duration(nanoseconds).String()
	case node.Constant != "":
		return node.Constant + " (" + text + ")"
	}
	return text
}

// quote returns the literal for a string or for bytes of text, and says what it leaves out.
func quote(node *api.Value) string {
	text, _ := node.Value.(string)
	if node.Bytes != nil {
		text = string(node.Bytes)
	}
	literal := strconv.Quote(text)
	if unpadded := strings.TrimRight(text, "\x00"); node.Kind == api.KindBytes && len(text)-len(unpadded) > 1 {
		literal = fmt.Sprintf("%q + %d zeros", unpadded, len(text)-len(unpadded))
	}
	if node.Omitted > 0 {
		literal += more(node.Omitted)
	}
	return literal
}

// more returns the text that stands for so many parts or bytes that are left out.
func more(omitted int64) string { return fmt.Sprintf("...+%d more", omitted) }

// sizes returns the length and the capacity of a slice that is shown alone, and otherwise nothing.
func sizes(node *api.Value, at position) string {
	if at != top || node.Cap == nil {
		return ""
	}
	return fmt.Sprintf("len: %d, cap: %d, ", *node.Len, *node.Cap)
}

// maxBinaryShown is how many bytes of binary data a text shows.
const maxBinaryShown = 64

// formatBinary returns bytes as a list of numbers.
func formatBinary(node *api.Value) string {
	var items []string
	for _, b := range node.Bytes[:min(len(node.Bytes), maxBinaryShown)] {
		items = append(items, strconv.Itoa(int(b)))
	}
	if omitted := *node.Len - int64(len(items)); omitted > 0 {
		items = append(items, more(omitted))
	}
	return "[" + strings.Join(items, ", ") + "]"
}

// formatChan returns the state of a channel, and the elements in its buffer if they have been read.
func (l layout) formatChan(node *api.Value) string {
	text := fmt.Sprintf("%d/%d", *node.Len, *node.Cap)
	if node.Closed {
		text += " closed"
	}
	if len(node.Elements) > 0 {
		text += " " + l.formatParts(node, "[", "]")
	}
	return text
}

// formatParts returns the fields, elements or entries of a value between two brackets.
func (l layout) formatParts(node *api.Value, opening, closing string) string {
	inner := layout{wrap: l.wrap, indent: l.indent + "\t"}
	var items []string
	for _, field := range node.Fields {
		items = append(items, field.Name+": "+inner.format(field.Value, inside))
	}
	for _, element := range node.Elements {
		items = append(items, inner.format(element, inside))
	}
	for _, entry := range node.Entries {
		items = append(items, Key(entry.Key)+": "+inner.format(entry.Value, inside))
	}
	if node.Omitted > 0 {
		items = append(items, more(node.Omitted))
	}
	line := strings.Join(items, ", ")
	if !l.wrap || len(line) <= wrapWidth || isListOfNumbers(node) {
		return opening + line + closing
	}
	return opening + "\n" + inner.indent + strings.Join(items, ",\n"+inner.indent) + ",\n" + l.indent + closing
}

// Key returns the text of a key of a map.
func Key(node *api.Value) string { return layout{}.format(node, inside) }

// isListOfNumbers reports whether a value has elements, and all of them are numbers or booleans.
func isListOfNumbers(node *api.Value) bool {
	isOther := func(e *api.Value) bool {
		return e.Kind != api.KindInt && e.Kind != api.KindFloat && e.Kind != api.KindBool
	}
	return len(node.Elements) > 0 && !slices.ContainsFunc(node.Elements, isOther)
}

var (
	// majorVersion matches the end of an import path such as "example.com/chi/v5" or "gopkg.in/yaml.v3". An API's
	// package such as "k8s.io/api/core/v1" loses its version too, which leaves the more telling name.
	majorVersion = lazy.Regexp(`(?:/|%2e)v\d+\.`)
	// unspelled matches what source code does not have: all of an import path but its last element,
	// and the number that the compiler gives a type that is declared in a function.
	unspelled = lazy.Regexp(`\w[\w.~%/-]*/|·\d+`)
)

// shortName returns the name of a type or a function as source code would have it, with no import paths.
func shortName(name string) string {
	name = majorVersion().ReplaceAllString(name, ".")
	name = unspelled().ReplaceAllString(name, "")
	name = strings.ReplaceAll(name, "interface {}", "any")
	return strings.ReplaceAll(name, "]uint8", "]byte")
}
