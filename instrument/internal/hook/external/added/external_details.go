//go:build ignore

// This file is added to database/sql and to pgx. It formats the arguments of SQL.
// It can import only what all those packages import, and must keep to the old version of the language
// that pgx v4 asks for. It calls no method of an argument, since that could change what the program does.

package sql

import (
	"reflect"
	"strconv"
	"time"
)

// rtsearch_details returns the Details of a cover.ExternalCall: the package of the
// driver's type and then the first arguments, with a zero byte after each. The depth is as for rtsearch_format.
func rtsearch_details(driver interface{}, arguments []interface{}, depth int) string {
	const maxArguments = 20
	var pkg string
	if t := reflect.TypeOf(driver); t != nil && t.Kind() == reflect.Ptr {
		pkg = t.Elem().PkgPath()
	} else if t != nil {
		pkg = t.PkgPath()
	}
	details := pkg + "\x00"
	for i, argument := range arguments {
		if i == maxArguments {
			return details + "…\x00"
		}
		if t := reflect.TypeOf(argument); t != nil && t.PkgPath() == pkg && len(t.Name()) > 5 && t.Name()[:5] == "Query" {
			continue // an option of pgx, such as a QueryExecMode
		}
		details += rtsearch_format(reflect.ValueOf(argument), depth) + "\x00"
	}
	return details
}

// rtsearch_format returns a short text for a value. It follows at most depth levels of pointers and members.
func rtsearch_format(v reflect.Value, depth int) string {
	const maxLen = 80
	switch kind := v.Kind(); {
	case kind == reflect.Invalid:
		return "NULL"
	case kind == reflect.Bool:
		return strconv.FormatBool(v.Bool())
	case kind <= reflect.Int64:
		return strconv.FormatInt(v.Int(), 10)
	case kind <= reflect.Uintptr:
		return strconv.FormatUint(v.Uint(), 10)
	case kind <= reflect.Float64:
		return strconv.FormatFloat(v.Float(), 'g', -1, v.Type().Bits())
	case kind == reflect.String && v.Len() > maxLen:
		return strconv.Quote(v.String()[:maxLen]) + "…"
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		if v.Len() > maxLen {
			v = v.Slice(0, maxLen+1)
		}
		return rtsearch_format(reflect.ValueOf(string(v.Bytes())), depth)
	case v.Type() == reflect.TypeOf(time.Time{}) && v.CanInterface():
		return v.Interface().(time.Time).Format(time.RFC3339Nano)
	case depth == 0:
	case kind == reflect.Interface:
		return rtsearch_format(v.Elem(), depth)
	case kind == reflect.Ptr:
		return rtsearch_format(v.Elem(), depth-1)
	default:
		if parts := rtsearch_formatMembers(v, depth-1); parts != "" {
			return "{" + parts[len(", "):] + "}"
		}
	}
	return v.Type().String() + "{}"
}

// rtsearch_formatMembers formats the first exported fields, elements or entries of a value, with ", " before each.
func rtsearch_formatMembers(v reflect.Value, depth int) (parts string) {
	const maxLen = 200
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && len(parts) < maxLen; i++ {
			if field := v.Type().Field(i); field.PkgPath == "" {
				parts += ", " + field.Name + ": " + rtsearch_format(v.Field(i), depth)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && len(parts) < maxLen; i++ {
			parts += ", " + rtsearch_format(v.Index(i), depth)
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next() && len(parts) < maxLen; {
			parts += ", " + rtsearch_format(entries.Key(), depth) + ": " + rtsearch_format(entries.Value(), depth)
		}
	}
	if len(parts) >= maxLen {
		parts += ", …"
	}
	return parts
}
