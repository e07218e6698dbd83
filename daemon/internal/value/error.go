package value

import (
	"fmt"
	"reflect"
	"strings"
	"syscall"
)

// A messageFormat says how the method Error of a struct puts its message together from the struct's fields,
// each of which is a string or another error.
type messageFormat struct {
	format string
	fields []string
}

// messageFormats has the common errors, by type. An error of any other type is shown as its fields, since
// only its method could tell the message.
var messageFormats = map[string]messageFormat{
	"errors.errorString":                  {"%s", []string{"s"}},
	"fmt.wrapError":                       {"%s", []string{"msg"}},
	"fmt.wrapErrors":                      {"%s", []string{"msg"}},
	"context.deadlineExceededError":       {"context deadline exceeded", nil},
	"encoding/json.SyntaxError":           {"%s", []string{"msg"}},
	"internal/poll.DeadlineExceededError": {"i/o timeout", nil},
	"io/fs.PathError":                     {"%s %s: %s", []string{"Op", "Path", "Err"}},
	"net/url.Error":                       {"%s %q: %s", []string{"Op", "URL", "Err"}},
	"os.LinkError":                        {"%s %s %s: %s", []string{"Op", "Old", "New", "Err"}},
	"os.SyscallError":                     {"%s: %s", []string{"Syscall", "Err"}},
	"os/exec.Error":                       {"exec: %q: %s", []string{"Name", "Err"}},
	"strconv.NumError":                    {"strconv.%s: parsing %q: %s", []string{"Func", "Num", "Err"}},
	"github.com/pkg/errors.fundamental":   {"%s", []string{"msg"}},
	"github.com/pkg/errors.withMessage":   {"%s: %s", []string{"msg", "cause"}},
	"github.com/pkg/errors.withStack":     {"%s", []string{"error"}},
}

// The limits on one message. An error can wrap itself, and a string can be huge.
const (
	maxWrappedErrors = 64
	maxWholeString   = 64 << 10
)

// errorMessage returns what the value's method Error would, if the value and all errors in it are of known types.
func (v Value) errorMessage() (string, bool) {
	remaining := maxWrappedErrors
	return v.message(&remaining)
}

// message does the work of errorMessage. It counts the errors that it visits down from *remaining.
func (v Value) message(remaining *int) (string, bool) {
	*remaining--
	if *remaining < 0 || v.variable == nil || v.variable.Unreadable != nil {
		return "", false
	}
	name := typeName(v.variable)
	switch name {
	case "syscall.Errno": // The program runs on the same system as this process.
		return syscall.Errno(v.int()).Error(), v.int() != 0
	case "errors.joinError":
		return v.field("errs").joinedMessages(remaining)
	}
	known, ok := messageFormats[name]
	if !ok {
		return "", false
	}
	var arguments []any
	for _, name := range known.fields {
		field := v.field(name)
		text, ok := field.wholeString()
		if field.interfaceName != "" {
			text, ok = field.message(remaining)
		}
		if !ok {
			return "", false
		}
		arguments = append(arguments, text)
	}
	return fmt.Sprintf(known.format, arguments...), true
}

// joinedMessages returns the messages of a slice of errors, one on each line.
func (v Value) joinedMessages(remaining *int) (string, bool) {
	if !v.is(reflect.Slice) {
		return "", false
	}
	var lines []string
	for i := range v.NumParts() {
		line, ok := v.element(i).message(remaining)
		if !ok {
			return "", false
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "\n"), true
}

// wholeString returns the content of a string, unless it is huge or the value is no string.
func (v Value) wholeString() (string, bool) {
	if !v.is(reflect.String) {
		return "", false
	}
	data, length, err := v.readBytes(0, maxWholeString)
	return string(data), err == nil && int64(len(data)) == length
}
