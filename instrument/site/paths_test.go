package site

import (
	"reflect"
	"regexp"
	"testing"
)

// pathField matches the names of the fields that hold the path of a file or a folder, with the name of their type.
var pathField = regexp.MustCompile(`File$|\.Dir$|\.Replaces$|\.GOROOT$|\.GOMODCACHE$|^(File|Outline|EmbeddedText)\.Path$`)

// findPaths gives each slice below v an element and each pointer a value, and adds the fields that hold paths to found.
func findPaths(v reflect.Value, found map[*string]string) {
	switch v.Kind() {
	case reflect.Pointer:
		v.Set(reflect.New(v.Type().Elem()))
		findPaths(v.Elem(), found)
	case reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 1, 1))
		findPaths(v.Index(0), found)
	case reflect.Struct:
		for field, value := range v.Fields() {
			if !field.IsExported() {
				continue
			}
			if text, ok := reflect.TypeAssert[*string](value.Addr()); ok && pathField.MatchString(v.Type().Name()+"."+field.Name) {
				found[text] = v.Type().Name() + "." + field.Name
			}
			findPaths(value, found)
		}
	default:
	}
}

func TestEachPathOfAPackageIsConverted(t *testing.T) {
	var p Package
	unvisited := make(map[*string]string)
	findPaths(reflect.ValueOf(&p).Elem(), unvisited)
	p.visitPaths(func(paths ...*string) {
		for _, path := range paths {
			if unvisited[path] == "" {
				t.Error("a field is visited that holds no path, or is visited twice")
			}
			delete(unvisited, path)
		}
	})
	for _, name := range unvisited {
		t.Errorf("%s is not visited", name)
	}
}
