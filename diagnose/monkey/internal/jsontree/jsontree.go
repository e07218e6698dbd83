// Package jsontree reads and edits JSON documents whose structure is not known in advance.
// Monkeys use it to find the values in a reply, and to change one member of a request's body at a time.
//
// A decoded document is a tree of map[string]any, []any, string, json.Number, bool and nil.
package jsontree

import (
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// Decode returns the tree of the first JSON value in text, or nil if text does not start with valid JSON.
// Numbers become json.Number, so that large ids keep all their digits.
func Decode(text string) any {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	var tree any
	_ = decoder.Decode(&tree) // an error leaves the tree nil
	return tree
}

// Encode returns a tree as JSON. Any json.Number or json.RawMessage in the tree must be valid.
func Encode(tree any) string {
	text, _ := json.Marshal(tree) // such a tree always has an encoding
	return string(text)
}

// A Path leads from the root of a tree to a value. Each step is a member's name (a string) or an index (an int).
type Path []any

// String joins the steps with dots, as in "items.0.name".
func (p Path) String() string {
	var steps []string
	for _, step := range p {
		steps = append(steps, fmt.Sprint(step))
	}
	return strings.Join(steps, ".")
}

// A Leaf is a value that is neither an object nor an array.
type Leaf struct {
	Path  Path
	Value any
}

// Name returns the last member name on the leaf's path, or "" if the path has no name.
// An element of an array thus has the name of the array.
func (l Leaf) Name() string {
	for _, step := range slices.Backward(l.Path) {
		if name, _ := step.(string); name != "" {
			return name
		}
	}
	return ""
}

// Leaves yields the leaves of a document, with the members of each object sorted by name.
// Invalid JSON is treated as the document "null".
func Leaves(text string) iter.Seq[Leaf] {
	return func(yield func(Leaf) bool) { walk(Decode(text), nil, yield) }
}

// walk yields the leaves of the subtree at path. It returns false as soon as yield does.
func walk(tree any, path Path, yield func(Leaf) bool) bool {
	switch tree := tree.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(tree)) {
			if !walk(tree[name], append(slices.Clip(path), name), yield) {
				return false
			}
		}
	case []any:
		for i, element := range tree {
			if !walk(element, append(slices.Clip(path), i), yield) {
				return false
			}
		}
	default:
		return yield(Leaf{path, tree})
	}
	return true
}

// Replace puts value at path, which must exist in the tree. It changes the tree in place, and returns the
// tree's root, which is value itself if the path is empty.
func Replace(tree any, path Path, value any) any {
	if len(path) == 0 {
		return value
	}
	switch tree := tree.(type) {
	case map[string]any:
		name := path[0].(string)
		tree[name] = Replace(tree[name], path[1:], value)
	case []any:
		index := path[0].(int)
		tree[index] = Replace(tree[index], path[1:], value)
	}
	return tree
}
