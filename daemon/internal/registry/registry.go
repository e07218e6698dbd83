// Package registry lets clients find the user's running daemons. Each daemon writes a state
// file to the user's cache folder, with its address, its token and its roots. A root is the
// folder of a Go module or workspace to which the daemon belongs.
//
// A daemon holds a lock file beside its state file for as long as it runs. A state file whose
// lock is free is stale. It is removed without being read, because another process may
// be listening on its port by now.
//
// registry.go adds and lists daemons, statefile.go stores the state files, log.go creates
// the logs of detached programs, and folder.go finds the folders for both.
package registry

import (
	"cmp"
	"fmt"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// Add registers a daemon under the roots of the given folders, and returns a function that
// unregisters it.
//
// If another daemon with the same name shares a root, Add returns a [*NameError]. With
// numberIfTaken, it instead changes endpoint.Name to the first free name of NAME-2, NAME-3 and so on.
func Add(endpoint *api.Endpoint, numberIfTaken bool, folders ...string) (unregister func(), _ error) {
	self := stateFile{Version: stateFileVersion, Endpoint: *endpoint}
	for _, folder := range folders {
		self.Roots = append(self.Roots, paths.LookupRoots(folder)...)
	}
	conflicts := func(other stateFile) bool {
		return other.Name == self.Name && slices.ContainsFunc(self.Roots, other.hasRoot)
	}
	err := withRegistryLocked(func(dir string, running []stateFile) (err error) {
		for n := 2; slices.ContainsFunc(running, conflicts); n++ {
			if !numberIfTaken {
				return &NameError{self.Name}
			}
			self.Name = fmt.Sprint(endpoint.Name, "-", n)
		}
		unregister, err = self.create(dir)
		if err != nil {
			return err
		}
		endpoint.Name = self.Name
		return nil
	})
	return unregister, err
}

// A NameError reports that another daemon in the same module or workspace has the requested name.
type NameError struct{ name string }

func (e *NameError) Error() string {
	return fmt.Sprintf("a program named %q is running in this module already", e.name)
}

// List returns the daemons that are registered under the nearest root of folder, sorted by name.
func List(folder string) ([]api.Endpoint, error) {
	nearest := paths.LookupRoots(folder)[0]
	return listByRoot(func(root string) bool { return root == nearest })
}

// ListTree is like [List], but also returns the daemons that have a root below folder.
func ListTree(folder string) ([]api.Endpoint, error) {
	nearest := paths.LookupRoots(folder)[0]
	top := paths.Resolve(folder)
	return listByRoot(func(root string) bool { return root == nearest || paths.Within(root, top) })
}

// ListAll returns all of the user's daemons, sorted by name.
func ListAll() ([]api.Endpoint, error) { return listByRoot(func(string) bool { return true }) }

// listByRoot returns the daemons that have a root for which wanted is true, sorted by name.
func listByRoot(wanted func(root string) bool) ([]api.Endpoint, error) {
	var endpoints []api.Endpoint
	err := withRegistryLocked(func(_ string, running []stateFile) error {
		for _, state := range running {
			if slices.ContainsFunc(state.Roots, wanted) {
				endpoints = append(endpoints, state.Endpoint)
			}
		}
		return nil
	})
	slices.SortFunc(endpoints, func(a, b api.Endpoint) int { return cmp.Compare(a.Name, b.Name) })
	return endpoints, err
}
