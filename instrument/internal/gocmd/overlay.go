package gocmd

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
)

// An Overlay is the value of the go command's -overlay flag.
type Overlay struct {
	Path string // of the JSON file; empty if there is no overlay
	Dir  string // the folder that the go command runs in
}

// Read returns a map from each replaced file to the file that stands in for it. All paths are absolute.
func (o Overlay) Read() (map[string]string, error) {
	if o.Path == "" {
		return nil, nil
	}
	data, err := os.ReadFile(o.absolute(o.Path))
	if err != nil {
		return nil, err
	}
	var overlay struct{ Replace map[string]string }
	if err := json.Unmarshal(data, &overlay); err != nil {
		return nil, fmt.Errorf("%s: %w", o.Path, err)
	}
	files := make(map[string]string)
	for replaced, actual := range overlay.Replace {
		if actual != "" { // an empty replacement deletes the file
			files[o.absolute(replaced)] = o.absolute(actual)
		}
	}
	return files, nil
}

func (o Overlay) absolute(path string) string {
	if filepath.IsAbs(path) {
		return filepath.Clean(path)
	}
	return filepath.Join(o.Dir, path)
}
