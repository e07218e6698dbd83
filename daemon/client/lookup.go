package client

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/registry"
)

// ErrNoDaemon reports that a module has no daemon, or no daemon with the requested name.
var ErrNoDaemon = errors.New("no program is running under rtsearch in this module")

// List returns the user's daemons in the module that a folder is in, sorted by name.
func List(folder string) ([]api.Endpoint, error) { return registry.List(folder) }

// ListTree is like [List], but adds the daemons of all modules below the folder.
func ListTree(folder string) ([]api.Endpoint, error) { return registry.ListTree(folder) }

// Lookup returns the daemon with the given name in the module that a folder is in. If name is
// empty, the module must have exactly one daemon, and Lookup returns it.
func Lookup(folder, name string) (api.Endpoint, error) {
	return lookup(folder, name, func(api.Endpoint) bool { return false })
}

// LookupShared is like [Lookup], for a client that is going to set a query. It never returns a
// private daemon, because the new query would end the search that the daemon was started for.
func LookupShared(folder, name string) (api.Endpoint, error) {
	endpoint, err := lookup(folder, name, func(e api.Endpoint) bool { return e.Private && e.Name != name })
	if err == nil && endpoint.Private {
		return api.Endpoint{}, fmt.Errorf(
			"%s belongs to the search that started it; use 'rtsearch run' for a program that several can search", name)
	}
	return endpoint, err
}

// lookup is like [Lookup], but ignores the daemons for which skip returns true.
func lookup(folder, name string, skip func(api.Endpoint) bool) (api.Endpoint, error) {
	endpoints, err := List(folder)
	if err != nil { // If the registry cannot be read, no daemon can have registered in it.
		return api.Endpoint{}, fmt.Errorf("%w: %w", ErrNoDaemon, err)
	}
	var names []string
	endpoints = slices.DeleteFunc(endpoints, skip)
	for _, endpoint := range endpoints {
		if endpoint.Name == name || name == "" && len(endpoints) == 1 {
			return endpoint, nil
		}
		names = append(names, endpoint.Name)
	}
	switch {
	case len(names) == 0:
		return api.Endpoint{}, fmt.Errorf("%w; %s", ErrNoDaemon, adviseNoDaemon(folder, skip))
	case name != "":
		return api.Endpoint{}, fmt.Errorf("%w as %q; the names are: %s", ErrNoDaemon, name, strings.Join(names, " "))
	}
	return api.Endpoint{}, fmt.Errorf(
		"%d programs are running in this module; pick one with --name: %s", len(names), strings.Join(names, " "))
}

// adviseNoDaemon says what to do in a folder that has no daemon. The folder may hold the modules of several services.
func adviseNoDaemon(folder string, skip func(api.Endpoint) bool) string {
	below, _ := ListTree(folder) // A registry that cannot be read has no daemon.
	var names []string
	for _, endpoint := range slices.DeleteFunc(below, skip) {
		names = append(names, endpoint.Name)
	}
	if len(names) == 0 {
		return "start one with 'rtsearch run' or 'rtsearch exec -- COMMAND'"
	}
	return "change to the module of one that is running below this folder: " + strings.Join(names, " ")
}
