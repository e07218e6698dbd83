// Package outside makes requests and opens files, each from one line.
package outside

import (
	"net/http"
	"os"
	"path/filepath"
)

func Get(base, resource string) bool {
	reply, err := http.Get(base + resource)
	return err == nil && reply.Body.Close() == nil && reply.StatusCode == http.StatusOK
}

func Load(folder, name string) bool {
	_, err := os.ReadFile(filepath.Join(folder, name))
	return err == nil
}
