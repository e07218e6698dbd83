package sqltext

import (
	"slices"
	"testing"
)

func TestParseWrite(t *testing.T) {
	for _, test := range []struct {
		sql       string
		dialect   Dialect
		table     string
		arguments []int
	}{
		{"INSERT OR IGNORE INTO Notes(a, b) VALUES (?, ?)", SQLite, "notes", []int{0, 1}},
		{`insert into "public"."notes" values ($2, $1)`, PostgreSQL, "notes", []int{1, 0}},
		{"UPDATE ONLY shop.notes SET text = $2 WHERE id = $1", PostgreSQL, "notes", []int{1}},
		{"UPDATE `notes` SET a = (SELECT b FROM c WHERE d = ?), e = ? WHERE f = ?", MySQL, "notes", []int{0, 1}},
		{"-- name: AddNote\nWITH n AS (SELECT 1) INSERT INTO notes VALUES ($1)", PostgreSQL, "notes", []int{0}},
		{"WITH n AS (SELECT 1) SELECT a FROM notes FOR UPDATE NOWAIT", PostgreSQL, "", nil},
		{"SELECT a FROM notes WHERE b = ?", SQLite, "", nil},
		{"INSERT INTO", Unknown, "", nil},
		{"", Unknown, "", nil},
	} {
		w, ok := ParseWrite(test.sql, test.dialect)
		if ok != (test.table != "") || w.Table != test.table || !slices.Equal(w.Arguments, test.arguments) {
			t.Errorf("%s: got %+v, %t", test.sql, w, ok)
		}
		if names := Names(test.sql, test.dialect); ok && !slices.Contains(names, w.Table) {
			t.Errorf("%s: the names are %q", test.sql, names)
		}
	}
}
