package toolexec

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"slices"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// embeddedFiles returns the files that the package's //go:embed directives
// name, sorted by their paths. The go command lists them in the file of the -embedcfg flag.
func (s step) embeddedFiles() ([]site.File, error) {
	configPath := s.flag("-embedcfg")
	if configPath == "" {
		return nil, nil
	}
	data, err := os.ReadFile(configPath)
	if err != nil {
		return nil, err
	}
	var config struct {
		Files map[string]string // the absolute path of each file, by the name that the program knows
	}
	if err := json.Unmarshal(data, &config); err != nil {
		return nil, fmt.Errorf("%s: %w", configPath, err)
	}
	var files []site.File
	for _, path := range slices.Sorted(maps.Values(config.Files)) {
		sum, err := sumUnlessLarge(path)
		if err != nil {
			return nil, err
		}
		files = append(files, site.File{Path: path, Sum: sum})
	}
	return files, nil
}

// sumUnlessLarge returns the checksum of a file, or zero if the file is larger than [site.MaxSummed].
func sumUnlessLarge(path string) (sum [sha256.Size]byte, _ error) {
	info, err := os.Stat(path)
	if err != nil || info.Size() > site.MaxSummed {
		return sum, err
	}
	data, err := os.ReadFile(path)
	return sha256.Sum256(data), err
}
