// Package jsonfield decodes the JSON of clients. Its errors name the field that is wrong, and speak of JSON's types and not of Go's.
package jsonfield

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"go/token"
	"reflect"
	"slices"
	"strings"
)

// Decode is like [json.Unmarshal]. It does nothing if data is empty.
func Decode(data []byte, v any) error {
	if len(data) == 0 {
		return nil
	}
	return reword(json.Unmarshal(data, v))
}

// DecodeStrict is like [Decode], but also fails for a field that v does not have.
func DecodeStrict(data []byte, v any) error {
	if len(data) == 0 {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	return reword(decoder.Decode(v))
}

// Has reports whether the struct type T has a field with the given name in JSON.
func Has[T any](name string) bool {
	probe, _ := json.Marshal(map[string]any{name: nil})
	return DecodeStrict(probe, new(T)) == nil
}

// A Described type decodes itself, and says what it accepts, as in "a string or a list of strings".
type Described interface{ DescribeJSON() string }

// reword returns a plain form of an error of package json.
func reword(err error) error {
	wrong, ok := errors.AsType[*json.UnmarshalTypeError](err)
	if !ok {
		if err != nil && strings.HasPrefix(err.Error(), "json: unknown field") {
			return errors.New(strings.TrimPrefix(err.Error(), "json: "))
		}
		return err
	}
	// The path also has the names of embedded structs. Callers give those a capital, which no name in JSON has.
	path := slices.DeleteFunc(strings.Split(wrong.Field, "."), token.IsExported)
	subject := "there is"
	if name := strings.Join(path, "."); name != "" {
		subject = fmt.Sprintf("%q has", name)
	}
	return fmt.Errorf("%s %s where %s is expected", subject, describeValue(wrong.Value), describeType(wrong.Type))
}

// describeValue words [json.UnmarshalTypeError.Value].
func describeValue(value string) string {
	switch value {
	case "array":
		return "a list"
	case "object":
		return "an object"
	case "bool":
		return "a boolean"
	case "string", "number":
		return "a " + value
	}
	return "the " + value // as in "number 1.5"
}

func describeType(t reflect.Type) string {
	if described, ok := reflect.TypeAssert[Described](reflect.New(t)); ok {
		return described.DescribeJSON()
	}
	switch t.Kind() {
	case reflect.Pointer:
		return describeType(t.Elem())
	case reflect.Bool:
		return "true or false"
	case reflect.String:
		return "a string"
	case reflect.Slice, reflect.Array:
		return "a list"
	case reflect.Struct, reflect.Map:
		return "an object"
	case reflect.Float32, reflect.Float64:
		return "a number"
	}
	return "a whole number"
}
