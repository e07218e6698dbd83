// This file reads the configuration of "launch" and "attach". Each field is honoured, refused, or named in a warning.

package stdio

import (
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
)

// editorConfig holds the arguments of "launch" and "attach" that choose a program. docs/dap.md
// describes them. The daemon reads [adapter.LaunchArguments] itself.
type editorConfig struct {
	Request   string `json:"request"`
	Mode      string `json:"mode"`
	Cwd       string `json:"cwd"`
	Daemon    string `json:"daemon"` // the name of the daemon to join or start
	ProcessID int    `json:"processId"`
	WaitFor   string `json:"waitFor"` // is refused
	NoDebug   bool   `json:"noDebug"`

	LaunchFields
	BuildFields
	ViaFields

	attach bool     // the program is running already
	fields fieldSet // the configuration as the editor has sent it
}

// LaunchFields holds the fields that apply only to a program that is started.
type LaunchFields struct {
	Program stringList `json:"program"` // what to build and run
	Exec    string     `json:"exec"`    // a probed binary to run in place of building a package
	Test    bool       `json:"test"`
	DlvCwd  string     `json:"dlvCwd"` // takes the place of Cwd for all but the running of the program

	Args     []string   `json:"args"`
	Env      variables  `json:"env"`
	EnvFile  stringList `json:"envFile"`
	NoRecord bool       `json:"noRecord"`

	StdinFrom string `json:"stdinFrom"` // is refused
	StdoutTo  string `json:"stdoutTo"`
	StderrTo  string `json:"stderrTo"`
}

// BuildFields holds the fields that apply only to a program that is built.
type BuildFields struct {
	Scope      []string   `json:"scope"`
	Tags       stringList `json:"tags"`
	LDFlags    string     `json:"ldflags"`
	Race       bool       `json:"race"`
	BuildFlags buildFlags `json:"buildFlags"`
}

// A fieldSet is a JSON object whose values have not been decoded.
type fieldSet map[string]json.RawMessage

// parseConfig decodes and checks the arguments of a request, whose command is "launch" or "attach".
func parseConfig(command string, arguments json.RawMessage) (*editorConfig, error) {
	c := &editorConfig{fields: fieldSet{}}
	if err := jsonfield.Decode(arguments, c); err != nil {
		return nil, fmt.Errorf("bad configuration: %w", err)
	}
	_ = jsonfield.Decode(arguments, &c.fields) // What fits a struct fits a map.
	if err := new(adapter.LaunchArguments).Decode(arguments); err != nil {
		return nil, err
	}
	c.attach = command == "attach" || c.Request == "attach" || c.ProcessID != 0
	switch {
	case c.ProcessID < 0:
		return nil, fmt.Errorf(`"processId" is %d, which is not the id of a process`, c.ProcessID)
	case c.WaitFor != "":
		return nil, errors.New(`"waitFor" is not supported; give "processId", or start the program with 'rtsearch run' and attach with neither`)
	case c.StdinFrom != "" && !c.attach:
		return nil, errors.New(`"stdinFrom" is not supported; start the program with 'rtsearch run <FILE', and attach`)
	}
	return c, c.applyMode()
}

// applyMode translates Delve's field "mode" into the fields that say the same.
func (c *editorConfig) applyMode() error {
	namesTestFile := slices.ContainsFunc(c.Program, func(p string) bool { return strings.HasSuffix(p, "_test.go") })
	switch {
	case c.attach && (c.Mode == "" || c.Mode == "local" || c.Mode == "remote" && len(c.Via) > 0):
	case c.attach:
		return fmt.Errorf(`"mode" is %q, but rtsearch attaches only in the mode "local": `+
			`to "processId", or else to a program that 'rtsearch run' has started`, c.Mode)
	case c.Mode == "" || c.Mode == "auto":
		c.Test = c.Test || namesTestFile
	case c.Mode == "test":
		c.Test = true
	case c.Mode == "debug" && c.Test:
		return errors.New(`"mode" is "debug", which contradicts "test"`)
	case c.Mode == "debug":
	case c.Mode == "exec" && c.Exec == "" && len(c.Program) == 1:
		c.Exec, c.Program = c.Program[0], nil
	case c.Mode == "exec" && c.Exec == "":
		return errors.New(`"mode" is "exec", so "program" must name one binary from 'rtsearch build'`)
	case c.Mode != "exec":
		return fmt.Errorf(`"mode" is %q, but rtsearch launches only in the modes auto, debug, test and exec`, c.Mode)
	}
	return nil
}

// editorFields are the fields that an editor acts on itself, besides those that start with two underscores.
var editorFields = []string{
	"name", "type", "presentation", "preLaunchTask", "postDebugTask", "internalConsoleOptions",
	"serverReadyAction", "suppressMultipleSessionWarning", "debugServer", "linux", "osx", "windows",
}

// standardValues has the values, of fields for Delve, that ask for what rtsearch does in any case.
var standardValues = map[string]string{
	"backend":      `"default"`,
	"console":      `"internalConsole"`,
	"debugAdapter": `"dlv-dap"`,
	"followExec":   `true`,
	"outputMode":   `"remote"`,
}

// emptyValues are the values that ask for nothing.
var emptyValues = []string{`null`, `false`, `0`, `""`, `[]`, `{}`}

// warnings returns a sentence for each reason why some fields have no effect.
func (c *editorConfig) warnings() []string {
	ignored := make(map[string][]string) // the quoted names, by reason
	for _, name := range slices.Sorted(maps.Keys(c.fields)) {
		if reason := c.whyIgnored(name); reason != "" {
			ignored[reason] = append(ignored[reason], strconv.Quote(name))
		}
	}
	var warnings []string
	for _, reason := range slices.Sorted(maps.Keys(ignored)) {
		warnings = append(warnings, fmt.Sprintf("ignoring %s in the configuration: %s", strings.Join(ignored[reason], ", "), reason))
	}
	return warnings
}

// whyIgnored says why a field of the configuration has no effect. It returns "" if the field has one, or asks for none.
func (c *editorConfig) whyIgnored(name string) string {
	value := string(c.fields[name])
	forBuild := jsonfield.Has[BuildFields](name)
	switch {
	case slices.Contains(emptyValues, value), value == standardValues[name]:
	case slices.Contains(editorFields, name), strings.HasPrefix(name, "__"):
	case c.attach && (forBuild || jsonfield.Has[LaunchFields](name)):
		return "the program is running already"
	case c.Exec != "" && (forBuild || name == "program" && len(c.Program) > 0):
		return "the binary has been built already"
	case name == "substitutePath" && len(c.Via) == 0:
		return `paths are mapped only with "via"`
	case jsonfield.Has[editorConfig](name), jsonfield.Has[adapter.LaunchArguments](name):
	case name == "output":
		return "the binary is kept in rtsearch's cache; 'rtsearch build -o BINARY' saves one"
	case name == "console" || name == "outputMode":
		return "the output goes to the debug console; for a terminal, start the program there with 'rtsearch run', and attach"
	default:
		return "rtsearch has no such setting"
	}
	return ""
}

// A stringList is a list of strings. In JSON, one string may stand for it.
type stringList []string

func (*stringList) DescribeJSON() string { return "a string or a list of strings" }

func (l *stringList) UnmarshalJSON(data []byte) error {
	var one string
	if json.Unmarshal(data, &one) != nil {
		return blame[stringList](json.Unmarshal(data, (*[]string)(l)))
	}
	if one != "" {
		*l = stringList{one}
	}
	return nil
}

// variables holds environment variables. A nil value removes one.
type variables map[string]*string

func (*variables) DescribeJSON() string { return `an object such as {"NAME":"value"}` }

func (v *variables) UnmarshalJSON(data []byte) error {
	if string(data) == "[]" { // Lua has only one kind of empty table.
		return nil
	}
	return blame[variables](json.Unmarshal(data, (*map[string]*string)(v)))
}

// blame makes an error of a wrong type speak of T, and not of the type in which T is stored.
func blame[T any](err error) error {
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		wrong.Type = reflect.TypeFor[T]()
	}
	return err
}
