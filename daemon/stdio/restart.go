// This file serves a "restart" whose configuration asks for another program. A daemon keeps its program for life, so
// the bridge replaces the daemon, and repeats the requests that have set up the old one.

package stdio

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"reflect"
	"slices"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/internal/adapter"
	"github.com/rtsearch/rtsearch/daemon/internal/jsonfield"
)

// restart handles the request "restart".
func (b *bridge) restart(ctx context.Context, r request) error {
	fields, search, err := b.restartFields(r.Arguments)
	if err != nil {
		return fmt.Errorf("bad arguments: %w", err)
	}
	command := "launch"
	if b.config.attach {
		command = "attach"
	}
	config, err := parseConfig(command, fields.encode())
	if err != nil {
		return err
	}
	t, err := config.resolve(ctx)
	if err != nil {
		return err
	}
	if !slices.Equal(config.warnings(), b.config.warnings()) {
		b.warnOf(config)
	}
	switch {
	case reflect.DeepEqual(t, b.target):
		b.config = config
		search["arguments"] = fields.encode()
		r.Arguments = search.encode()
		b.forward(r)
		return nil
	case b.config.attach || config.attach:
		return errors.New("a restart cannot change which program is attached to; end this debug session, and start another")
	}
	if err := new(adapter.LaunchArguments).Decode(search.encode()); err != nil {
		return err
	}
	return b.replaceDaemon(ctx, r.Seq, config, t, search)
}

// restartFields returns the configuration that the arguments of "restart" ask for, and the query and filter beside it.
//
// The protocol has the configuration in the field "arguments", and Helix sends it as the arguments themselves.
// One that names neither a request nor a program is not whole, and only changes the fields that it has.
func (b *bridge) restartFields(arguments json.RawMessage) (config, search fieldSet, _ error) {
	var outer fieldSet
	var inner struct {
		Arguments fieldSet `json:"arguments"`
	}
	if err := jsonfield.Decode(arguments, &inner); err != nil {
		return nil, nil, err
	}
	_ = jsonfield.Decode(arguments, &outer) // What fits a struct fits a map.
	given, search := fieldSet{}, fieldSet{}
	maps.Copy(given, inner.Arguments)
	for name, value := range outer {
		switch name {
		case "arguments":
		case "query", "filter":
			search[name] = value
		default:
			given[name] = value
		}
	}
	if given["request"] != nil || given["program"] != nil || given["exec"] != nil {
		return given, search, nil
	}
	config = fieldSet{}
	maps.Copy(config, b.config.fields)
	maps.Copy(config, given)
	return config, search, nil
}

// replaceDaemon ends the bridge's daemon, and starts one for a new target. That daemon answers the "restart" with the number seq.
func (b *bridge) replaceDaemon(ctx context.Context, seq int, config *editorConfig, t *target, search fieldSet) error {
	b.replacing.Store(true)
	last := b.ownDaemon.Close()
	b.close()
	b.flushOutput()
	b.outputFiles = nil
	b.replacing.Store(false)
	b.sendEvent("continued", dap.ContinuedEventBody{ThreadId: 1, AllThreadsContinued: true})

	arguments := maps.Clone(config.fields)
	if last.Query != nil && !config.NoDebug && slices.Equal(arguments["query"], b.config.fields["query"]) { // The user's latest search goes on.
		arguments["query"], _ = json.Marshal(last.Query)
	}
	maps.Copy(arguments, search)
	launch := newRequest(seq, "launch", arguments.encode())
	if err := b.connect(ctx, launch, config, t); err != nil {
		b.ws, b.config = nil, nil
		b.sendEvent("terminated", struct{}{})
		return err
	}
	return nil
}

func (f fieldSet) encode() json.RawMessage {
	data, _ := json.Marshal(f) // Each value has been decoded from JSON.
	return data
}
