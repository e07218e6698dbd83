package pathmap

// This file rewrites the messages of the API and of DAP. It goes by the names of fields, and not by the types of
// messages, so that no message can carry a path past it.

import (
	"bytes"
	"encoding/json"
	"maps"
	"path"
	"slices"
	"strings"
	"unicode/utf16"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// An Object is a decoded JSON object.
type Object = map[string]any

// Decode decodes a message, and keeps the exact value of each number.
func Decode(data []byte) (message any, err error) {
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.UseNumber()
	err = decoder.Decode(&message)
	return message, err
}

// walk calls visit with each object in a value, the outer ones first. field names the field that holds the value.
func walk(value any, field string, visit func(object Object, field string)) {
	switch value := value.(type) {
	case Object:
		visit(value, field)
		for _, key := range slices.Sorted(maps.Keys(value)) {
			walk(value[key], key, visit)
		}
	case []any:
		for _, element := range value {
			walk(element, field, visit)
		}
	}
}

// ToRemote rewrites the paths in a client's decoded message.
func (m *Mapper) ToRemote(message any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	walk(message, "", func(object Object, field string) {
		if file, ok := object["file"].(string); ok && file != "" {
			remote := m.toRemote(file)
			object["file"], m.asked[remote] = remote, file
		}
		if file, ok := object["path"].(string); ok && field == "source" {
			object["path"] = m.toRemote(file)
		}
	})
}

// pathFields lists the fields that may hold a path.
var pathFields = []string{"file", "path", "dir", "record", "log"}

// ToLocal rewrites the paths in a daemon's decoded message.
func (m *Mapper) ToLocal(message any) {
	m.mu.Lock()
	defer m.mu.Unlock()
	walk(message, "", func(object Object, field string) {
		m.mapOutput(object)
		m.mapError(object)
		m.mapColumns(object)
		for key, value := range object {
			// Go's decoder would take a field such as "FILE" for "file".
			if !slices.ContainsFunc(pathFields, func(name string) bool { return strings.EqualFold(key, name) }) {
				continue
			}
			remote, isString := value.(string)
			switch asked, wasAsked := m.asked[remote]; {
			case !isString || !slices.Contains(pathFields, key):
				delete(object, key)
			case remote == "":
			case key == "file" && field == "at" && wasAsked: // A client recognises its own query.
				object[key] = asked
			case key == "file":
				m.mapPlace(object, clean(remote))
			case key == "path" && field == "source":
				m.mapSource(object, clean(remote))
			default:
				object[key] = RemotePrefix + clean(remote)
			}
		}
	})
}

// mapPlace rewrites an object of the API that has a file and a line.
func (m *Mapper) mapPlace(place Object, remote string) {
	excerpt, _ := place["excerpt"].(string)
	q := quote{intField(place, "line"), excerpt}
	file, ok := m.toLocal(remote, q)
	if !ok {
		place["file"] = RemotePrefix + remote
		return
	}
	place["file"] = m.respell(file)

	// A pause or a muted line has no field but these two, and clients send it back as it is.
	isAnswer := place["kind"] != nil && place["column"] == nil // or a piece, but not the source of a match
	if !isAnswer && place["function"] == nil && place["expr"] == nil {
		return
	}
	sums, built := m.sums[remote]
	isGo := path.Ext(remote) == ".go"
	switch {
	case built && !slices.Contains(sums, m.read(file).sum), !built && !isGo && excerpt != "" && !m.read(file).has(q):
		place["edited"] = true
	case isAnswer && isGo && place["edited"] != true:
		place["excerpt"] = m.read(file).line(q.line)
	}
}

// mapSource rewrites a Source of DAP. One with no local file keeps only its name, and an editor then says that it is unknown.
func (m *Mapper) mapSource(source Object, remote string) {
	if file, ok := m.toLocal(remote, quote{}); ok {
		source["path"] = m.respell(file)
	} else {
		delete(source, "path")
	}
}

// mapColumns corrects the columns of a stack frame of DAP. They have to count
// UTF-16 code units, but a daemon that lacks the text of the line can only count bytes.
func (m *Mapper) mapColumns(frame Object) {
	source, _ := frame["source"].(Object)
	remote, _ := source["path"].(string)
	if m.hasSource || frame["endColumn"] == nil || path.Ext(remote) != ".go" {
		return
	}
	file, ok := m.toLocal(clean(remote), quote{})
	if !ok || !slices.Contains(m.sums[clean(remote)], m.read(file).sum) {
		return
	}
	for column, line := range map[string]string{"column": "line", "endColumn": "endLine"} {
		text, offset := m.read(file).line(intField(frame, line)), intField(frame, column)-1
		if 0 <= offset && offset <= len(text) {
			frame[column] = 1 + len(utf16.Encode([]rune(text[:offset])))
		}
	}
}

// intField returns the value of a field that holds an integer, or zero.
func intField(object Object, name string) int {
	number, _ := object[name].(json.Number)
	value, _ := number.Int64()
	return int(value)
}

// mapOutput rewrites the text of an "output" event of DAP that names its source.
func (m *Mapper) mapOutput(body Object) {
	text, isOutput := body["output"].(string)
	source, _ := body["source"].(Object)
	if remote, ok := source["path"].(string); ok && isOutput && remote != "" {
		body["output"] = strings.Replace(text, remote, m.nameFor(remote, RemotePrefix+remote), 1)
	}
}

// absolutePath matches an absolute path in a sentence.
var absolutePath = lazy.Regexp(`\B/[^\s:;,"']+`)

// mapError rewrites the paths in the message of an error of the API or of DAP.
func (m *Mapper) mapError(object Object) {
	for key, isError := range map[string]bool{
		"message": object["code"] != nil || object["success"] == false || object["verified"] == false,
		"format":  object["id"] != nil,
	} {
		if text, ok := object[key].(string); ok && isError {
			object[key] = absolutePath().ReplaceAllStringFunc(text, func(remote string) string { return m.nameFor(remote, remote) })
		}
	}
}

// nameFor returns the local path for a remote one, or else the fallback.
func (m *Mapper) nameFor(remote, fallback string) string {
	if file, ok := m.toLocal(clean(remote), quote{}); ok {
		return m.respell(file)
	}
	return fallback
}
