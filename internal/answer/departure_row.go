package answer

// This file finds the SQL with which a service has stored the words of a row. The writer may have ended long
// before the row was read, so the time says little. The evidence is the value, the table and the database.

import (
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// A write is an entry of SQL that stores values.
type write struct {
	sqltext.Write
	entry *entry
}

func isQuery(e *entry) bool { return e.Kind == record.Call && rt.Backend(e.ID) == rt.Database }

// readWrites returns the writes in the record at a path, without reading the program's output.
func readWrites(path string) []write {
	entries, _ := (&recordfile.Tail{Path: path}).Next(isQuery) // a damaged record has none
	queries := make([]*entry, len(entries))
	for i := range entries {
		queries[i] = &entries[i]
	}
	return listWrites(queries)
}

// listWrites returns the queries that store values.
func listWrites(queries []*entry) (writes []write) {
	parsed := make(map[string]sqltext.Write)
	for _, e := range queries {
		w, ok := parsed[e.Text]
		if !ok {
			w, _ = sqltext.ParseWrite(e.Text, dialectOf(e))
			parsed[e.Text] = w
		}
		if w.Table != "" {
			writes = append(writes, write{w, e})
		}
	}
	return writes
}

func dialectOf(query *entry) sqltext.Dialect {
	driver, _, _ := strings.Cut(query.Name, "\x00")
	return sqltext.DialectOf(driver)
}

// storedBy returns the departure of an arrival in a row that v has read, or nil. The sender may be v itself.
func (v *service) storedBy(a *arrival) *departure {
	names := v.namesBefore(a.entry)
	column, words := a.passage.raw, a.words()
	mayHaveStored := func(f *runFile) bool {
		return f.run.wentOnBetween(0, a.entry.Time) && slices.ContainsFunc(f.writes(), func(w write) bool {
			return w.stores(column, words) || w.lacksArguments() && slices.Contains(names, w.Table)
		})
	}
	var all []*departure
	for _, writer := range v.system.servicesOf(mayHaveStored) {
		if d := v.latestWrite(writer, a, names); d != nil {
			all = append(all, d)
		}
	}
	best := bestDeparture(all)
	// Nothing says which row was read, if several programs have stored the same short value.
	if best != nil && len(a.passage.raw) < distinctLen {
		best.uncertain = best.uncertain || slices.ContainsFunc(all, func(d *departure) bool { return d.sender.name != best.sender.name })
	}
	return best
}

// namesBefore returns the names in the last few queries of the goroutine that has read
// a row. The row's table is among them, even if the goroutine sends other queries between two rows.
func (v *service) namesBefore(row *entry) (names []string) {
	const maxQueries = 8
	seen := make(map[string]bool)
	for _, e := range slices.Backward(before(v.queries, row)) {
		if e.SameGoroutine(row) && !seen[e.Text] && len(seen) < maxQueries {
			seen[e.Text] = true
			names = append(names, sqltext.Names(e.Text, dialectOf(e))...)
		}
	}
	return names
}

// latestWrite returns the last time that a writer has stored the words of a row, or nil. The names are those of v's queries.
func (v *service) latestWrite(writer *service, a *arrival, names []string) *departure {
	if len(writer.writes()) == 0 {
		return nil
	}
	database := v.compareDatabases(writer)
	if database == differentDatabases || database == unknownDatabase && writer != v && writer.isTest() { // a test mostly has a database of its own
		return nil
	}
	isConnected := database == sameDatabase || v.isRelatedTo(writer)
	column, words := a.passage.raw, a.words()
	isDistinct := len(column) >= distinctLen
	var inferred *departure
	for _, w := range slices.Backward(writer.writes()) {
		if w.entry.Time > a.entry.Time {
			continue
		}
		isStored := w.stores(column, words)
		if !isStored && (inferred != nil || !w.lacksArguments() || !writer.hadJustBefore(w.entry, column)) {
			continue
		}
		isSameTable := slices.Contains(names, w.Table) // a view or a trigger may also lie between two tables
		if countTrue(isConnected, isSameTable, isDistinct) < 2 {
			continue
		}
		d := &departure{sender: writer, entries: []*entry{w.entry}, via: "the table " + w.Table, uncertain: !isConnected}
		d.doubt = countTrue(!isConnected, !isSameTable, !isStored)
		if isStored {
			return d
		}
		inferred = d
	}
	return inferred
}

func countTrue(conditions ...bool) int {
	return len(slices.DeleteFunc(conditions, func(holds bool) bool { return !holds }))
}

// arguments returns the arguments of w as the hook has formatted them. A string is in quotes, and a long one is cut short.
func (w write) arguments() []string { return strings.Split(w.entry.Name, "\x00")[1:] }

// stores reports whether w has the value of a column. The database may have reworded a long value around its words, as it does with JSON.
func (w write) stores(column, words string) bool {
	has := func(value string) bool { return len(words) >= distinctLen && strings.Contains(value, words) }
	if strings.Contains(w.Values, "'"+strings.ReplaceAll(column, "'", "''")+"'") || has(w.Values) {
		return true
	}
	for i, argument := range w.arguments() {
		quoted, isCut := strings.CutSuffix(argument, "…")
		value, err := strconv.Unquote(quoted)
		if err == nil && slices.Contains(w.Arguments, i) && (value == column || isCut && strings.HasPrefix(column, value) || has(value)) {
			return true
		}
	}
	return false
}

// lacksArguments reports whether the record has only the type of some value of w, as of
// a pointer or a struct, or only the first values, or none, as for the rows of a COPY.
func (w write) lacksArguments() bool {
	return strings.Contains(w.entry.Name, "{}\x00") || strings.Contains(w.entry.Name, "…\x00") || strings.HasPrefix(strings.ToLower(w.Values), "copy")
}

// hadJustBefore reports whether the goroutine of a query has handled a text a moment before, other than in a row.
func (v *service) hadJustBefore(query *entry, text string) bool {
	// The goroutine may wait for a connection, a lock or a busy machine between the two.
	const maxDelay, maxEntries = 30 * time.Second, 1024
	entries := before(v.entries, query)
	for _, e := range slices.Backward(entries[max(0, len(entries)-maxEntries) : len(entries)-1]) {
		switch {
		case time.Duration(query.Time-e.Time) > maxDelay:
			return false
		case e.SameGoroutine(query) && e.Kind != record.Row && e.Kind != record.Call && slices.Contains(v.textsOf(e), text):
			return true
		case e.SameGoroutine(query) && e.Kind == record.Received && strings.Contains(e.Text, strconv.Quote(text)): // a string in JSON
			return true
		}
	}
	return false
}

// textsOf returns the text of an entry, or the values of the constants that it stands for.
func (v *service) textsOf(e *entry) (texts []string) {
	if e.Kind != record.Constants {
		return []string{e.Text}
	}
	for n := range e.Detail {
		c := v.record.Program(e).Table.Site(site.ID(e.ID + n))
		if c == nil { // the count is not trusted
			break
		}
		texts = append(texts, c.Value)
	}
	return texts
}
