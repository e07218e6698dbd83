package adapter

import (
	"cmp"
	"encoding/json"
	"reflect"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// restart replaces the program. It responds when the new program has started.
// The field "arguments" has the latest configuration, if the client sends one.
func (a *adapter) restart(r request) (any, error) {
	var outer struct {
		Arguments json.RawMessage `json:"arguments"`
	}
	var given LaunchArguments // only its query and its filter are used
	if err := cmp.Or(r.decodeArguments(&outer), given.Decode(r.Arguments)); err != nil {
		return nil, err
	}
	args := a.launchArgs
	if outer.Arguments != nil {
		args = LaunchArguments{}
		if err := args.Decode(outer.Arguments); err != nil {
			return nil, err
		}
		if changed := changedProgramFields(a.configuration, outer.Arguments); len(changed) > 0 {
			a.sender.sendWarning("a restart does not apply the change to " + strings.Join(changed, ", ") + "; stop, and start again")
		}
	}
	// A configuration whose query has not been edited leaves the search that the user has begun since.
	keepsSearch := reflect.DeepEqual(args.Query, a.launchArgs.Query) && args.Filter == a.launchArgs.Filter
	if args.NoDebug != a.launchArgs.NoDebug {
		_, clearErr := a.engine.Clear()
		if err := cmp.Or(clearErr, a.caller.Attend(!args.NoDebug)); err != nil {
			return nil, err
		}
		keepsSearch = false
	}
	a.setLaunchArguments(args)
	params := api.StartParams{Paused: a.launchArgs.StopOnEntry}
	if given.Query != nil {
		params.Query, params.Filter = given.Query, given.Filter
	} else if !keepsSearch {
		params.Query, params.Filter = a.launchArgs.Query, a.launchArgs.Filter
	}
	reply, err := a.engine.Restart(params)
	if err != nil {
		return nil, err
	}
	return deferredBody(func() (any, error) { return nil, a.awaitProgram(reply) }), nil
}

// programFields are the fields of a configuration that are fixed when its daemon starts. For a change
// to one of them, 'rtsearch dap' starts another daemon, but a client on the websocket has to do that itself.
var programFields = strings.Fields("program exec args cwd env envFile scope test tags ldflags race buildFlags noRecord")

// changedProgramFields returns the quoted names of the programFields in which two configurations differ.
func changedProgramFields(before, after json.RawMessage) (changed []string) {
	var old, latest map[string]any
	_ = json.Unmarshal(before, &old) // Both have been checked.
	_ = json.Unmarshal(after, &latest)
	if !reflect.DeepEqual(old["type"], latest["type"]) { // VS Code has found the Go extension's configuration of the same name.
		return nil
	}
	for _, name := range programFields {
		if !reflect.DeepEqual(old[name], latest[name]) {
			changed = append(changed, strconv.Quote(name))
		}
	}
	return changed
}
