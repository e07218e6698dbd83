package value

import (
	"bytes"
	"fmt"
	"go/constant"
	"reflect"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// isBuilder reports whether the value is a strings.Builder.
func (v Value) isBuilder() bool {
	return v.hasField("addr", "*strings.Builder") && v.hasField("buf", "[]uint8")
}

// isBuffer reports whether the value is a bytes.Buffer.
func (v Value) isBuffer() bool {
	return v.hasField("lastRead", "bytes.readOp") && v.hasField("buf", "[]uint8")
}

// isBytes reports whether the value is a slice of bytes, or an array of bytes in memory. An array in
// registers is short, and is shown as a list.
func (v Value) isBytes() bool {
	inMemory := v.is(reflect.Slice) || v.is(reflect.Array) && v.variable.Flags&proc.VariableFakeAddress == 0
	return inMemory && v.elementType().Common().Name == "uint8"
}

// describeText is describeContent for a string, a strings.Builder, a bytes.Buffer or bytes.
func (v Value) describeText(node *api.Value, limit int) error {
	content, offset := v, int64(0)
	if v.is(reflect.Struct) {
		content = v.field("buf")
		offset = v.field("off").int() // A Buffer holds what has not been read yet.
	}
	data, length, err := content.readBytes(offset, limit)
	if err != nil {
		return err
	}
	if v.is(reflect.String) || v.isBuilder() {
		setString(node, data, length)
		return nil
	}
	node.Kind = api.KindBytes
	node.Len = &length
	if v.is(reflect.Slice) {
		node.Cap = new(v.variable.Cap)
	}
	// The four bytes of an address can all be printable by chance.
	if text := trimCutRune(data, length); isText(text) && v.typeName != "net.IP" {
		data = text
		node.Value = string(text)
	} else {
		node.Bytes = data
	}
	node.Omitted = length - int64(len(data))
	return nil
}

// setString describes a string of some length, of which data is the start.
func setString(node *api.Value, data []byte, length int64) {
	data = trimCutRune(data, length)
	node.Kind = api.KindString
	node.Value = strings.ToValidUTF8(string(data), string(utf8.RuneError))
	if !utf8.Valid(data) {
		node.Bytes = data
	}
	node.Len = &length
	node.Omitted = length - int64(len(data))
}

// readBytes returns up to limit bytes of a string, a slice or an array, from an offset on. It also returns how
// many bytes there are from that offset on.
func (v Value) readBytes(offset int64, limit int) (data []byte, length int64, _ error) {
	x := v.variable
	if x.Unreadable != nil {
		return nil, 0, x.Unreadable
	}
	if err := v.checkLength(); err != nil {
		return nil, 0, err
	}
	if offset < 0 || offset > x.Len {
		return nil, 0, fmt.Errorf("the offset %d is not valid", offset)
	}
	length = x.Len - offset
	data = make([]byte, min(length, int64(limit)))
	switch {
	case len(data) == 0:
	case isConvertedString(x):
		data = data[:min(len(data), len(x.Children))]
		for i := range data {
			data[i] = byte(v.element(int64(i)).int())
		}
	case x.Kind == reflect.String && x.Value != nil && !hasMoreInMemory(x):
		data = data[:copy(data, constant.StringVal(x.Value))]
	default:
		if _, err := v.scope.Mem.ReadMemory(data, x.Base+uint64(offset)); err != nil {
			return nil, 0, fmt.Errorf("cannot read memory at %#x: %w", x.Base, err)
		}
	}
	return data, length, nil
}

// hasMoreInMemory reports whether Delve has read only the start of a string, and the rest can be read from its
// base. That is not so for the result of an expression, nor for a string of C, whose length is unknown.
func hasMoreInMemory(s *proc.Variable) bool {
	isCut := int64(len(constant.StringVal(s.Value))) < s.Len
	return isCut && s.Base != 0 && s.Flags&(proc.VariableCPtr|proc.VariableCPURegister) == 0
}

// trimCutRune removes a character that has been cut in two from data, which is the start of so many bytes.
func trimCutRune(data []byte, length int64) []byte {
	if int64(len(data)) == length {
		return data
	}
	for i := max(len(data)-utf8.UTFMax+1, 0); i < len(data); i++ {
		if !utf8.FullRune(data[i:]) {
			return data[:i]
		}
	}
	return data
}

// textControls are the control characters that occur in text, including text for a terminal.
const textControls = "\a\b\t\n\v\f\r\x1b"

// minPaddedText is the shortest text that zeros may follow, as they do in a buffer that is partly filled.
// Anything shorter is more likely a little-endian number.
const minPaddedText = 4

// isText reports whether bytes are better shown as text than as numbers.
func isText(data []byte) bool {
	text := bytes.TrimRight(data, "\x00")
	if len(text) < len(data) && len(text) < minPaddedText {
		return false
	}
	isBinary := func(r rune) bool { return unicode.IsControl(r) && !strings.ContainsRune(textControls, r) }
	// Small numbers such as 7, 8 and 9 are control characters too, but a text has something besides.
	isOrdinary := func(r rune) bool { return !unicode.IsControl(r) || r == '\n' }
	return utf8.Valid(text) && !bytes.ContainsFunc(text, isBinary) && (len(text) == 0 || bytes.ContainsFunc(text, isOrdinary))
}
