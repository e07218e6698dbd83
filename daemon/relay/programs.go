package relay

// This file gives the programs of the inner end the names by which the outer end picks one.

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// nameUniquely returns the endpoints by names that differ. The registry only keeps the names within one module apart,
// and the inner end serves all modules. A name that is taken gets a number, as it would in one module.
// A daemon keeps its name before a proxy does, and the order does not change while the same programs run.
func nameUniquely(endpoints []api.Endpoint) map[string]api.Endpoint {
	endpoints = slices.SortedFunc(slices.Values(endpoints), func(a, b api.Endpoint) int {
		return cmp.Or(cmp.Compare(a.Via, b.Via), cmp.Compare(a.Daemon, b.Daemon))
	})
	named := make(map[string]api.Endpoint)
	isTaken := func(name string) bool {
		_, taken := named[name]
		return taken
	}
	var duplicates []api.Endpoint
	for _, endpoint := range endpoints {
		if isTaken(endpoint.Name) {
			duplicates = append(duplicates, endpoint)
		} else {
			named[endpoint.Name] = endpoint
		}
	}
	for _, endpoint := range duplicates {
		name := endpoint.Name
		for n := 2; isTaken(name); n++ {
			name = fmt.Sprint(endpoint.Name, "-", n)
		}
		named[name] = endpoint
	}
	return named
}
