package mcp

// This file shortens a value by its structure. If its text were just cut off, a long first field would hide all others.

import (
	"slices"
	"sort"

	"github.com/rtsearch/rtsearch/daemon"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// minWidth is the number of bytes below which no value is shortened.
const minWidth = 60

// largestShare returns the largest number of bytes, from minWidth on, that each of some values can have within a limit.
// total returns the size of all values for a share.
func largestShare(limit int, total func(share int) int) int {
	return max(minWidth, sort.Search(limit+1, func(share int) bool { return total(share) > limit })-1)
}

// shorten removes parts of a value, so that its text takes about width bytes.
// It applies hide to a text before it cuts that, since a part of a secret could not be recognised.
func shorten(v *api.Value, width int, hide func(string) string) {
	text, isText := v.Value.(string)
	switch {
	case sizeOf(v) <= width:
	case v.Message != nil:
		shorten(v.Message, width, hide)
	case v.Target != nil:
		shorten(v.Target, width, hide)
	case isText && (v.Kind == api.KindString || v.Kind == api.KindBytes):
		text = hide(text)
		head := render.Clip(text, 0, width)
		v.Value, v.Bytes = head, nil
		v.Omitted += int64(len(text) - len(head))
	case len(v.Fields) > 0:
		shortenStruct(v, width, hide)
	default:
		shortenCollection(v, width, hide)
	}
}

// shortenStruct removes the fields that are zero, and lets the others share the room.
func shortenStruct(v *api.Value, width int, hide func(string) string) {
	dropFields(v, func(f api.Field) bool { return isZero(f.Value) })
	sizes := make([]int, len(v.Fields))
	for i, f := range v.Fields {
		sizes[i] = sizeOf(f.Value)
	}
	share := largestShare(width, func(share int) (size int) {
		for i, f := range v.Fields {
			size += len(f.Name+": , ") + min(sizes[i], share)
		}
		return size
	})
	size := 0
	dropFields(v, func(f api.Field) bool {
		if size >= width {
			return true
		}
		shorten(f.Value, share, hide)
		size += len(f.Name+": , ") + sizeOf(f.Value)
		return false
	})
}

// shortenCollection keeps the first elements or entries. A few whole ones tell more than the outlines of all.
func shortenCollection(v *api.Value, width int, hide func(string) string) {
	parts := partsOf(v)
	kept := 0
	for size := 0; kept < len(parts) && size < width; kept++ {
		shorten(parts[kept], max(minWidth, width/min(len(parts), 3)), hide)
		size += sizeOf(parts[kept]) + len(", ")
		if len(v.Entries) > 0 {
			size += sizeOf(v.Entries[kept].Key) + len(": ")
		}
	}
	v.Omitted += int64(len(parts) - kept)
	v.Elements = v.Elements[:min(kept, len(v.Elements))]
	v.Entries = v.Entries[:min(kept, len(v.Entries))]
}

// dropFields removes some fields of a struct, and counts them as omitted. It asks about each field once, in order.
func dropFields(v *api.Value, isDropped func(api.Field) bool) {
	before := len(v.Fields)
	v.Fields = slices.DeleteFunc(v.Fields, isDropped)
	v.Omitted += int64(before - len(v.Fields))
}

// isZero reports whether a value is nil, false, 0 or "".
func isZero(v *api.Value) bool {
	return v.Kind == api.KindNil || v.Omitted == 0 && v.Constant == "" && (v.Value == false || v.Value == 0.0 || v.Value == "")
}

// sizeOf returns the length of a value's text within another value, where it has no name of a type.
func sizeOf(v *api.Value) int {
	return len(daemon.FormatValue(&api.Value{Kind: api.KindArray, Elements: []*api.Value{v}})) - len(" []")
}

// partsOf returns the fields, the elements, the values of the entries, or the target of a value.
func partsOf(v *api.Value) []*api.Value {
	parts := slices.Clone(v.Elements)
	for _, f := range v.Fields {
		parts = append(parts, f.Value)
	}
	for _, e := range v.Entries {
		parts = append(parts, e.Value)
	}
	if v.Target != nil {
		parts = append(parts, v.Target)
	}
	return parts
}
