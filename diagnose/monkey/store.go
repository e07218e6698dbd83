package monkey

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/diagnose/internal/jsonl"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// This file keeps crashes in the user's cache folder, so that --replay can find a crash by its id.
// Each file is a stored report with one crash.

// crashFile returns the path of the file for the crash with the given id. Each working folder has
// its own files, because crashes of different programs can have the same id.
func crashFile(id string) (string, error) {
	cacheDir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	workDir, _ := os.Getwd() // all folders whose path cannot be found share the hash of ""
	return filepath.Join(cacheDir, "rtsearch", "monkey", shorthash.Of(workDir), id+".jsonl"), nil
}

// Save stores a crash, so that [Load] finds it when it is called in the same working folder.
func Save(crash *Crash) error {
	path, err := crashFile(crash.ID)
	if err != nil {
		return err
	}
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	report := &Report{Crashes: []*Crash{crash}}
	for event := range report.Events() {
		if err := encoder.Encode(event); err != nil {
			return err
		}
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, lines.Bytes(), 0o600)
}

// Load returns the crash with the given id that [Save] has stored for the working folder.
func Load(id string) (*Crash, error) {
	path, err := crashFile(filepath.Base(id))
	if err != nil {
		return nil, err
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, fmt.Errorf("%s is no file of results, nor a crash that was found in this folder", id)
	}
	defer file.Close()
	report, err := Read(file)
	if err == nil && len(report.Crashes) != 1 {
		err = &jsonl.FormatError{Command: storedFormat.Command}
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return report.Crashes[0], nil
}
