//go:build ignore

// This file is added to database/sql and to pgx. It can use only what all of them
// import, and the language of Go 1.17. It calls no method of the program's.

package sql

import (
	"reflect"
	"strconv"
	"time"
)

// rtsearch_details returns the Details of a cover.ExternalCall.
func rtsearch_details(driver interface{}, arguments []interface{}) string {
	const most = 20
	var pkg string
	if t := reflect.TypeOf(driver); t != nil && t.Kind() == reflect.Ptr {
		pkg = t.Elem().PkgPath()
	} else if t != nil {
		pkg = t.PkgPath()
	}
	details := pkg + "\x00"
	for i, argument := range arguments {
		if i == most {
			return details + "…\x00"
		} else if t := reflect.TypeOf(argument); t != nil && t.PkgPath() == pkg && len(t.Name()) > 5 && t.Name()[:5] == "Query" {
			continue // an option of pgx, such as a QueryExecMode
		}
		details += rtsearch_spell(reflect.ValueOf(argument), 3) + "\x00"
	}
	return details
}

func rtsearch_spell(v reflect.Value, depth int) string {
	const longest = 80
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
	case kind == reflect.String && v.Len() > longest:
		return strconv.Quote(v.String()[:longest]) + "…"
	case kind == reflect.String:
		return strconv.Quote(v.String())
	case kind == reflect.Slice && v.Type().Elem().Kind() == reflect.Uint8:
		if v.Len() > longest {
			v = v.Slice(0, longest+1)
		}
		return rtsearch_spell(reflect.ValueOf(string(v.Bytes())), depth)
	case depth == 0:
	case kind == reflect.Interface:
		return rtsearch_spell(v.Elem(), depth)
	case kind == reflect.Ptr:
		return rtsearch_spell(v.Elem(), depth-1)
	case v.Type() == reflect.TypeOf(time.Time{}) && v.CanInterface():
		return v.Interface().(time.Time).Format(time.RFC3339Nano)
	default:
		if parts := rtsearch_parts(v, depth-1); parts != "" {
			return "{" + parts[len(", "):] + "}"
		}
	}
	return v.Type().String() + "{}"
}

// rtsearch_parts spells the first members of a value, with a comma before each.
func rtsearch_parts(v reflect.Value, depth int) (parts string) {
	const longest = 200
	switch v.Kind() {
	case reflect.Struct:
		for i := 0; i < v.NumField() && len(parts) < longest; i++ {
			if field := v.Type().Field(i); field.PkgPath == "" {
				parts += ", " + field.Name + ": " + rtsearch_spell(v.Field(i), depth)
			}
		}
	case reflect.Slice, reflect.Array:
		for i := 0; i < v.Len() && len(parts) < longest; i++ {
			parts += ", " + rtsearch_spell(v.Index(i), depth)
		}
	case reflect.Map:
		for entries := v.MapRange(); entries.Next() && len(parts) < longest; {
			parts += ", " + rtsearch_spell(entries.Key(), depth) + ": " + rtsearch_spell(entries.Value(), depth)
		}
	}
	if len(parts) >= longest {
		parts += ", …"
	}
	return parts
}
