package answer

// This file tells whether two services use the same database. No hook sees a database being opened,
// but its name is nearly always an argument, a variable, a constant or a value from before the first query.

import (
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// A comparison says what is known of the databases of two services.
type comparison int

const (
	unknownDatabase comparison = iota
	sameDatabase
	differentDatabases
)

func (v *service) compareDatabases(other *service) comparison {
	ours, theirs := v.databases(), other.databases()
	switch {
	case v == other || slices.ContainsFunc(ours, func(name string) bool { return slices.Contains(theirs, name) }):
		return sameDatabase
	case len(ours) > 0 && len(theirs) > 0:
		return differentDatabases
	}
	return unknownDatabase
}

// serverDatabase matches the name of a database in a URL, in the settings of PostgreSQL, and in those of MySQL.
// The host is left out, because one server has many names.
var serverDatabase = lazy.Regexp(`(?:(?:postgres(?:ql)?|mysql)://[^/\s]*/|\bdbname='?|@(?:tcp|unix)\([^)]*\)/)([\w-]+)`)

// listDatabases returns the databases that v has named before the first query of each
// dialect: the absolute paths of SQLite's files, and the names of the databases of servers.
func (v *service) listDatabases() (names []string) {
	const maxLen = 1 << 10
	firstQueries := make(map[sqltext.Dialect]uint64)
	for _, query := range slices.Backward(v.queries) {
		firstQueries[dialectOf(query)] = query.Sequence
	}
	forFiles := firstQueries[sqltext.SQLite]
	forServers := max(firstQueries[sqltext.PostgreSQL], firstQueries[sqltext.MySQL])
	var dir string // the arguments are recorded before the first folder is
	if i := slices.IndexFunc(v.entries, func(e *entry) bool { return e.Kind == record.Directory }); i >= 0 {
		dir = v.entries[i].Text
	}
	seen := make(map[string]bool)
	for _, e := range v.entries {
		if e.Kind == record.Directory {
			dir = e.Text
		}
		mayName := slices.Contains([]record.Kind{record.Process, record.Environment, record.Constants, record.Value}, e.Kind)
		if !mayName || e.Sequence > max(forFiles, forServers) {
			continue
		}
		for text := range strings.SplitSeq(strings.Join(v.textsOf(e), "\x00"), "\x00") {
			if len(text) > maxLen || seen[text] {
				continue
			}
			seen[text] = true
			if m := serverDatabase().FindStringSubmatch(text); m != nil && e.Sequence < forServers {
				names = append(names, m[1])
			} else if e.Sequence < forFiles {
				names = appendSQLiteFile(names, dir, text)
			}
		}
	}
	return names
}

// appendSQLiteFile appends the path of the SQLite database that a text names in a folder, if it names one.
func appendSQLiteFile(names []string, dir, text string) []string {
	const magic = "SQLite format 3\x00"
	path, _, _ := strings.Cut(text, "?")
	path = strings.TrimPrefix(path[strings.LastIndexByte(path, '=')+1:], "file:")
	if rest := strings.TrimLeft(path, "/"); filepath.VolumeName(rest) != "" { // as in file:///C:/shop.db
		path = rest
	}
	path = paths.Abs(dir, path)
	// Any text of the program comes here. Windows would log on to the host of one such as //example.com/logo.png.
	if volume := filepath.VolumeName(path); len(volume) > len("C:") && !paths.Within(dir, volume) {
		return names
	}
	if info, err := os.Stat(path); err != nil || !info.Mode().IsRegular() || info.Size() == 0 {
		return names
	}
	f, err := os.Open(path)
	if err != nil {
		return names
	}
	defer f.Close()
	if head, _ := io.ReadAll(io.LimitReader(f, int64(len(magic)))); string(head) != magic {
		return names
	}
	return append(names, paths.Resolve(path))
}
