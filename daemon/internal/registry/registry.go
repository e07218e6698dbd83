// Package registry keeps a state file for each daemon of the user, by which
// clients find it.
//
// A daemon holds a lock beside its file for as long as it lives. A file with no
// holder is stale, and is removed unread, since its port may be another's now.
package registry

import (
	"cmp"
	"crypto/rand"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/gofrs/flock"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// version is that of the state file. Later ones may only add fields.
const version = 1

type entry struct {
	Version int `json:"version"`
	api.Endpoint
	Roots []string `json:"roots"` // the folders of the modules and workspaces that it belongs to
}

// folder returns a folder that only the user can read.
func folder(name string) (string, error) {
	cache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir := filepath.Join(cache, "rtsearch", name)
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return "", err
	}
	return dir, os.Chmod(dir, 0o700)
}

// locked calls use with the entries of live daemons, while no other process can change them.
func locked(use func(dir string, live []entry) error) error {
	dir, err := folder("run")
	if err != nil {
		return err
	}
	all := flock.New(filepath.Join(dir, "lock"))
	if err := all.Lock(); err != nil {
		return err
	}
	defer all.Close()
	files, err := os.ReadDir(dir)
	var live []entry
	for _, file := range files {
		base, ok := strings.CutSuffix(filepath.Join(dir, file.Name()), ".json")
		if !ok {
			continue
		}
		holder := flock.New(base + ".lock")
		if stale, _ := holder.TryLock(); stale {
			remove(base, holder)
			continue
		}
		var e entry
		if data, err := os.ReadFile(base + ".json"); err == nil && json.Unmarshal(data, &e) == nil {
			live = append(live, e)
		}
	}
	return cmp.Or(err, use(dir, live))
}

func remove(base string, holder *flock.Flock) {
	_ = os.Remove(base + ".json")
	_ = holder.Close()
	_ = os.Remove(base + ".lock")
}

// Add makes a daemon known in the modules of some folders. If its name is taken
// there, that is an error, unless it may be numbered.
func Add(endpoint *api.Endpoint, numbered bool, folders ...string) (leave func(), _ error) {
	own := entry{Version: version, Endpoint: *endpoint}
	for _, dir := range folders {
		own.Roots = append(own.Roots, roots(dir)...)
	}
	err := locked(func(dir string, live []entry) error {
		taken := func(other entry) bool { return other.Name == own.Name && slices.ContainsFunc(own.Roots, other.has) }
		for n := 2; slices.ContainsFunc(live, taken); n++ {
			if !numbered {
				return &NameError{own.Name}
			}
			own.Name = fmt.Sprint(endpoint.Name, "-", n)
		}
		base := filepath.Join(dir, rand.Text())
		holder := flock.New(base + ".lock")
		data, err := json.Marshal(own)
		if err := cmp.Or(err, holder.Lock(), os.WriteFile(base+".json", data, 0o600)); err != nil {
			remove(base, holder)
			return err
		}
		endpoint.Name, leave = own.Name, func() { remove(base, holder) }
		return nil
	})
	return leave, err
}

// A NameError reports a name that is taken.
type NameError struct{ name string }

func (e *NameError) Error() string {
	return fmt.Sprintf("a program named %q is running in this module already", e.name)
}

func (e entry) has(root string) bool { return slices.Contains(e.Roots, root) }

// List returns the daemons of the module that a folder is in, by name.
func List(folder string) ([]api.Endpoint, error) {
	root := roots(folder)[0]
	return list(func(other string) bool { return other == root })
}

// ListTree is like [List], but adds those of all modules below the folder.
func ListTree(folder string) ([]api.Endpoint, error) {
	root, top := roots(folder)[0], physical(folder)
	return list(func(other string) bool {
		below, err := filepath.Rel(top, other)
		return other == root || err == nil && filepath.IsLocal(below)
	})
}

func list(wanted func(root string) bool) (endpoints []api.Endpoint, _ error) {
	err := locked(func(_ string, live []entry) error {
		for _, e := range live {
			if slices.ContainsFunc(e.Roots, wanted) {
				endpoints = append(endpoints, e.Endpoint)
			}
		}
		return nil
	})
	slices.SortFunc(endpoints, func(a, b api.Endpoint) int { return cmp.Compare(a.Name, b.Name) })
	return endpoints, err
}

func physical(dir string) string {
	dir, _ = filepath.Abs(dir)
	if resolved, err := filepath.EvalSymlinks(dir); err == nil {
		return resolved
	}
	return dir
}

// roots returns the folders of the module and the workspace around dir, nearest
// first. With neither, it returns dir.
func roots(dir string) (found []string) {
	dir = physical(dir)
	has := func(at, file string) bool {
		_, err := os.Stat(filepath.Join(at, file))
		return err == nil
	}
	for at := dir; ; at = filepath.Dir(at) {
		if has(at, "go.work") {
			return append(found, at)
		} else if found == nil && has(at, "go.mod") {
			found = append(found, at)
		}
		if at == filepath.Dir(at) && found == nil {
			return []string{dir}
		} else if at == filepath.Dir(at) {
			return found
		}
	}
}
