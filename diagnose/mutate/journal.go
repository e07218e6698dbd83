package mutate

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"time"

	"github.com/rogpeppe/go-internal/renameio" //nolint:staticcheck // its successor does not build on Windows

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/cache"
)

// journalVersion is a part of the file's name. A journal only saves time, so one of another version is left alone.
const journalVersion = 2

// A journal keeps each result as it comes, in a line of JSON. The last line of a mutant counts.
type journal struct {
	file    *os.File
	entries map[string]entry // those of earlier runs
	err     error            // the first
}

// An entry is a result, or the fact that a test is flaky, and what that depends on.
type entry struct {
	ID string `json:"id"`
	Result
	Basis digest   `json:"basis"`
	Total digest   `json:"total,omitempty"`
	Also  []digest `json:"also,omitempty"` // the functions that only the mutant leads to

	// For a mutant that is noticed: up to which test its run has come, and whether none was skipped.
	Last  string `json:"last,omitempty"`
	Whole bool   `json:"whole,omitempty"`

	Flaky bool `json:"flaky,omitempty"` // the entry is about a test, and has no result
}

// journalLimit bounds the journals of all projects.
var journalLimit = cache.Limit{Size: 256 << 20, Idle: 90 * 24 * time.Hour}

// defaultJournalDir returns the folder for a project's journal in the user's cache, and trims the folders of other projects.
func defaultJournalDir(root string) (string, error) {
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	dir, own := filepath.Join(dir, "rtsearch", "mutate"), site.MutantID(root)
	journalLimit.Trim(dir, func(entry fs.FileInfo) bool { return entry.Name() == own })
	return filepath.Join(dir, own), nil
}

func (c *campaign) openJournal() *journal {
	j := &journal{entries: make(map[string]entry)}
	dir := c.Cache
	if dir == "" {
		dir, j.err = defaultJournalDir(c.Root)
	}
	if j.err == nil && !c.List {
		j.err = cmp.Or(os.MkdirAll(dir, 0o700), j.open(filepath.Join(dir, fmt.Sprintf("results-%d.jsonl", journalVersion))))
	}
	return j
}

func (j *journal) open(path string) (err error) {
	data, _ := os.ReadFile(path) // there may be none yet
	lines := make(map[string][]byte)
	size := 0
	for line := range bytes.Lines(data) {
		var e entry
		// A run that was killed may have left half a line.
		if json.Unmarshal(line, &e) == nil && (e.Flaky || slices.Contains([]Status{Killed, TimedOut, Survived, NotCovered}, e.Status)) {
			size += len(line) - len(lines[e.ID])
			j.entries[e.ID], lines[e.ID] = e, line
		}
	}
	if len(data) > 2*size { // to lose what another run adds meanwhile costs only time
		data = nil
		for _, line := range lines {
			data = append(append(data, bytes.TrimSpace(line)...), '\n')
		}
		if err := renameio.WriteFile(path, data); err != nil {
			return err
		}
	}
	if j.file, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600); err == nil && len(data) > 0 && data[len(data)-1] != '\n' {
		_, err = j.file.WriteString("\n")
	}
	return err
}

func (j *journal) add(e entry) {
	if j.err == nil {
		j.err = json.NewEncoder(j.file).Encode(e)
	}
}

func (j *journal) close() { _ = j.file.Close() } // each write has been checked
