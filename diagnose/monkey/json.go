package monkey

import (
	"cmp"
	"encoding/json"
	"fmt"
	"iter"
	"maps"
	"slices"
	"strings"
)

// decode returns nil for what is no JSON.
func decode(text string) (value any) {
	decoder := json.NewDecoder(strings.NewReader(text))
	decoder.UseNumber()
	_ = decoder.Decode(&value)
	return value
}

func encode(value any) string {
	text, _ := json.Marshal(value) // it has come from JSON
	return string(text)
}

// A leaf is a value in JSON that holds no other.
type leaf struct {
	path  []any // names and indexes
	value any
}

func (l leaf) name() (name string) {
	for _, step := range l.path {
		text, _ := step.(string)
		name = cmp.Or(text, name)
	}
	return name
}

func pathName(path []any) string {
	var steps []string
	for _, step := range path {
		steps = append(steps, fmt.Sprint(step))
	}
	return strings.Join(steps, ".")
}

func leaves(text string) iter.Seq[leaf] {
	return func(yield func(leaf) bool) { walk(decode(text), nil, yield) }
}

func walk(value any, path []any, yield func(leaf) bool) bool {
	switch value := value.(type) {
	case map[string]any:
		for _, name := range slices.Sorted(maps.Keys(value)) {
			if !walk(value[name], append(slices.Clip(path), name), yield) {
				return false
			}
		}
	case []any:
		for i, element := range value {
			if !walk(element, append(slices.Clip(path), i), yield) {
				return false
			}
		}
	default:
		return yield(leaf{path, value})
	}
	return true
}

// replace changes a part of a value in place, and returns the whole.
func replace(value any, path []any, part any) any {
	if len(path) == 0 {
		return part
	}
	switch value := value.(type) {
	case map[string]any:
		value[path[0].(string)] = replace(value[path[0].(string)], path[1:], part)
	case []any:
		value[path[0].(int)] = replace(value[path[0].(int)], path[1:], part)
	}
	return value
}
