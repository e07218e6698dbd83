package mutate

import (
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/rogpeppe/go-internal/renameio" //nolint:staticcheck // its successor does not build on Windows

	"github.com/rtsearch/rtsearch/internal/cache"
	"github.com/rtsearch/rtsearch/internal/shorthash"
)

// journalVersion is the version of the journal's format, and is a part of the file's name.
// A journal only saves time, so a journal of another version is neither read nor converted.
const journalVersion = 2

// A journal is a file to which each result is appended as a line of JSON, so that later campaigns can reuse it.
// Of several lines with the same id, the last counts. A journal that cannot be written does not stop a campaign.
type journal struct {
	file    *os.File
	earlier map[string]journalEntry // the entries of earlier campaigns, by id
	err     error                   // the first error, after which nothing more is written
}

// A journalEntry is a mutant's result, or the fact that a test is flaky, together with what that depends on.
// reuse.go explains the digests.
type journalEntry struct {
	ID string `json:"id"` // a mutant's id, or a test's import path and name
	Result
	UsedDigest     digest   `json:"basis"`
	FullDigest     digest   `json:"total,omitempty"`
	ExtraFunctions []digest `json:"also,omitempty"` // the functions that are executed only with the mutant

	// These fields are set if a test has killed the mutant, or has timed out.
	LastTest    string `json:"last,omitempty"`  // the last test that had begun
	RanAllTests bool   `json:"whole,omitempty"` // the run fell back on all tests of the package

	Flaky bool `json:"flaky,omitempty"` // the entry is about a test, and has no result
}

// isUsable reports whether an entry that has been read is of a kind that can be reused.
// The result of a mutant that was left out cannot.
func (e *journalEntry) isUsable() bool {
	switch e.Status {
	case Killed, TimedOut, Survived, NotCovered:
		return true
	}
	return e.Flaky
}

// journalLimit bounds the journals of all projects in the user's cache.
var journalLimit = cache.Limit{Size: 256 << 20, Idle: 90 * 24 * time.Hour}

// defaultJournalDir returns the folder in the user's cache for the journal of the module in the folder root.
// It also removes the folders of other projects that exceed [journalLimit].
func defaultJournalDir(root string) (string, error) {
	userCache, err := os.UserCacheDir()
	if err != nil {
		return "", err
	}
	parent := filepath.Join(userCache, "rtsearch", "mutate")
	name := shorthash.Of(root)
	journalLimit.Trim(parent, func(entry fs.FileInfo) bool { return entry.Name() == name })
	return filepath.Join(parent, name), nil
}

// openJournal returns the campaign's journal, which the caller must close. Any error is kept in the journal.
// With [Config.List], the journal is empty and has no file.
func (c *campaign) openJournal() *journal {
	j := &journal{earlier: make(map[string]journalEntry)}
	dir := c.config.Cache
	if dir == "" {
		dir, j.err = defaultJournalDir(c.mutation.Root)
	}
	if j.err == nil && !c.config.List {
		j.err = j.open(dir)
	}
	return j
}

// open reads the journal in the folder dir, and opens it for appending. It creates both if they are missing.
func (j *journal) open(dir string) error {
	if err := os.MkdirAll(dir, 0o700); err != nil {
		return err
	}
	path := filepath.Join(dir, fmt.Sprintf("results-%d.jsonl", journalVersion))
	data, _ := os.ReadFile(path) // the file may not exist yet
	compacted := j.load(data)
	if len(data) > 2*len(compacted) {
		// What another campaign appends meanwhile is lost, which costs only time.
		// On Windows, the file cannot be replaced while that campaign has it open, and so stays long.
		if err := renameio.WriteFile(path, compacted); err == nil {
			data = compacted
		}
	}

	file, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return err
	}
	j.file = file
	if len(data) > 0 && !bytes.HasSuffix(data, []byte("\n")) {
		_, err = file.WriteString("\n") // or the next entry would be joined to half a line
	}
	return err
}

// load fills j.earlier from the content of a journal's file, and returns only the lines that count.
// It skips damaged lines, because a campaign that was killed may have left half a line.
func (j *journal) load(data []byte) (compacted []byte) {
	lastLines := make(map[string][]byte)
	for line := range bytes.Lines(data) {
		var entry journalEntry
		if err := json.Unmarshal(line, &entry); err != nil || !entry.isUsable() {
			continue
		}
		j.earlier[entry.ID] = entry
		lastLines[entry.ID] = line
	}
	for _, line := range lastLines {
		compacted = append(compacted, bytes.TrimSpace(line)...)
		compacted = append(compacted, '\n')
	}
	return compacted
}

// add appends an entry to the file, if the journal has a file. It does not change j.earlier.
func (j *journal) add(entry journalEntry) {
	if j.err == nil && j.file != nil {
		j.err = json.NewEncoder(j.file).Encode(entry)
	}
}

func (j *journal) close() {
	_ = j.file.Close() // each write has been checked
}
