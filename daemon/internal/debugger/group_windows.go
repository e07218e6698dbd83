//go:build amd64 || exp.winarm64

package debugger

import (
	"fmt"
	"reflect"

	"github.com/go-delve/delve/pkg/logflags"
	"github.com/go-delve/delve/pkg/proc"
)

// OfGroup returns a Debugger for the target group of a backend of our own.
//
// Delve has no constructor for that, so OfGroup sets the fields that Delve's constructor would. Package ptrace has
// Delve open an empty core dump instead. But Delve never closes that file, and Windows cannot remove an open file.
func OfGroup(group *proc.TargetGroup) (*Debugger, error) {
	d := new(Debugger)
	for name, value := range map[string]any{"config": &Config{Backend: "default"}, "target": group, "log": logflags.DebuggerLogger()} {
		field := reflect.ValueOf(d).Elem().FieldByName(name)
		if !field.IsValid() || !reflect.TypeOf(value).AssignableTo(field.Type()) {
			return nil, fmt.Errorf("this version of Delve has no field %s of type %T in its Debugger", name, value)
		}
		reflect.NewAt(field.Type(), field.Addr().UnsafePointer()).Elem().Set(reflect.ValueOf(value))
	}
	return d, nil
}
