package spec

import (
	"fmt"
	"path"
	"reflect"
	"runtime"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
)

// An Action says what a hook does. It is inserted as "if If { Code }".
//
// Both fields are Go source on a single line, so that no line of the hooked file moves. They can use the names
// in [Hook.Func], all that is in scope at the hook's place, the declarations of added files, and the packages of
// the agent by their own names. Write a call of the agent with [Call], and put longer code into an added [File].
type Action struct {
	// If is what stands between the keyword "if" and the block, so it may start with a short variable
	// declaration. If it is empty, Code always runs. It is evaluated in every call of the
	// hooked function, so in a hot function it should be a test that the compiler inlines.
	If   string
	Code string
}

// And returns an action that runs only if a further condition holds, which is tested last.
func (a Action) And(condition string) Action {
	if a.If != "" {
		condition = a.If + " && " + condition
	}
	return Action{If: condition, Code: a.Code}
}

// Number is an identifier in an action that the build replaces with the hook's number, shifted
// to lie above the role in an [agent.Hook]. [Call] writes it, so a table does not have to.
const Number = "hookNumber"

// Call returns the source of a call of a function in one of the agent's packages. The function is passed as
// a value so that the compiler checks that it exists, and so that tools which find or rename it see the hook.
// It must not be generic. A method is passed as a method expression, with the receiver as the first argument.
//
// An argument of type string is Go source. Any other argument is a constant, and is written as a literal:
//
//	Call(cover.SetPhase, "t.rtsearch", cover.TestWaiting)     cover.SetPhase(t.rtsearch, 2)
//	Call(agent.Hook.Whole, agent.Writes, "text")              agent.Hook(hookNumber|5).Whole(text)
func Call(function any, args ...any) string {
	sources := make([]string, len(args))
	for i, arg := range args {
		sources[i] = Source(arg)
	}
	// The name is "cover.SetPhase" for a function, and "agent.Hook.Whole" for a method.
	name := path.Base(runtime.FuncForPC(reflect.ValueOf(function).Pointer()).Name())
	if parts := strings.Split(name, "."); len(parts) == 3 {
		name = sources[0] + "." + parts[2]
		sources = sources[1:]
	}
	return name + "(" + strings.Join(sources, ", ") + ")"
}

// Source returns the Go source that [Call] writes for an argument.
func Source(arg any) string {
	switch arg := arg.(type) {
	case string:
		return arg
	case agent.Hook:
		return fmt.Sprintf("agent.Hook(%s|%d)", Number, arg)
	}
	if reflect.TypeOf(arg).Kind() == reflect.String {
		return fmt.Sprintf("%q", arg)
	}
	return fmt.Sprintf("%d", arg)
}
