package toolexec

import (
	"encoding/json"
	"os"
	"path/filepath"
)

// A Kept binary is one that go test has made, and was about to run.
type Kept struct {
	Path string
	Dir  string // of its package
	Args []string
}

// keep stands in for a test binary, as the -exec of go test. Unlike -c, that works for packages of the same name.
func (c Config) keep(binary string, args []string) error {
	dir, err := os.MkdirTemp(c.Scratch, "kept")
	if err != nil {
		return err
	}
	k := Kept{Path: filepath.Join(dir, filepath.Base(binary)), Args: args}
	if k.Dir, err = os.Getwd(); err != nil {
		return err
	} else if err := os.Rename(binary, k.Path); err != nil {
		return err
	}
	encoded, _ := json.Marshal(k) // strings cannot fail
	return os.WriteFile(dir+".json", encoded, 0o666)
}

// Kept returns the test binaries of the build.
func (c Config) Kept() (all []Kept, _ error) {
	entries, err := os.ReadDir(c.Scratch)
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		encoded, err := os.ReadFile(filepath.Join(c.Scratch, entry.Name()))
		if err != nil {
			return nil, err
		}
		all = append(all, Kept{})
		if err := json.Unmarshal(encoded, &all[len(all)-1]); err != nil {
			return nil, err
		}
	}
	return all, err
}
