package sqltext

import (
	"slices"
	"testing"
)

func TestFaults(t *testing.T) {
	for _, test := range []struct {
		kind FaultKind
		sql  string
		want []string
	}{
		{ChangedComparison, "UPDATE t SET a = 1 WHERE b >= ? AND c IS NOT NULL", []string{
			"UPDATE t SET a = 1 WHERE b > ? AND c IS NOT NULL",
			"UPDATE t SET a = 1 WHERE b >= ? AND c IS NULL",
		}},
		{ChangedComparison, "a IN (SELECT b FROM t WHERE c = '=')", []string{
			"a NOT IN (SELECT b FROM t WHERE c = '=')",
			"a IN (SELECT b FROM t WHERE c <> '=')",
		}},
		{ChangedComparison, "WHERE a = ", []string{"WHERE a <> "}},
		{DroppedCondition, "WHERE a = ", nil},
		{DroppedCondition, "WHERE a IN (", nil},
		{DroppedCondition, "WHERE a = '", nil},
		{DroppedCondition, "WHERE 1 = 1", nil},
		{DroppedCondition, "WHERE a BETWEEN 1 AND 2 AND b = $1 ORDER BY a", []string{
			"WHERE 1 = 1 AND b = $1 ORDER BY a",
			"WHERE a BETWEEN 1 AND 2 AND (b = $1 OR 1 = 1) ORDER BY a",
		}},
		{DroppedCondition, "WHERE a = 1 OR b = %d", []string{
			"WHERE 1 = 0 OR b = %d",
			"WHERE a = 1 OR (b = %d AND 1 = 0)",
		}},
		{DroppedCondition, " AND a > 0", []string{" AND 1 = 1"}},
		{DroppedCondition, "JOIN u ON u.a = t.a WHERE b", []string{"JOIN u ON 1 = 1 WHERE b"}},
		{SwappedColumn, "INSERT INTO t (a, b, c) VALUES (?, ?, ?)", []string{
			"INSERT INTO t (b, a, c) VALUES (?, ?, ?)",
			"INSERT INTO t (a, c, b) VALUES (?, ?, ?)",
		}},
		{SwappedColumn, "SELECT t.a, u.b FROM %s ORDER BY u.c", []string{
			"SELECT u.b, t.a FROM %s ORDER BY u.c",
			"SELECT t.a, u.b FROM %s ORDER BY u.b",
		}},
		{Invalid, "-- name\nselect 1", []string{"-- name\nseect 1"}},
		{Invalid, " ORDER BY a", nil},
	} {
		var got []string
		for _, f := range Faults(test.sql, Unknown) {
			if f.Kind == test.kind {
				got = append(got, f.Apply(test.sql))
			}
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s of %q: got %q, want %q", test.kind, test.sql, got, test.want)
		}
	}
}

func TestResembles(t *testing.T) {
	for text, want := range map[string]bool{
		"SELECT a FROM t":           true,
		"select * from t":           true,
		"delete from t where a = ?": true,
		"u.name = $1":               true,
		" AND a > 0":                true,

		"Select a file from the list": false,
		"update failed: set a name":   false,
		"with":                        false,
		"name=%s":                     false,
		"what is x = ?":               false,
		"DELETE /items/{id}":          false,
	} {
		if Resembles(text) != want {
			t.Errorf("Resembles(%q) is %t", text, !want)
		}
	}
}

func FuzzFaults(f *testing.F) {
	seeds := []string{
		"SELECT a, t.b FROM t WHERE a NOT IN (SELECT 1) OR b IS NULL",
		"on . a, . b",
		"where not",
		"%s = ?",
		"`select`",
		"(",
		"where ) and",
	}
	for _, sql := range seeds {
		f.Add(sql)
	}
	f.Fuzz(func(t *testing.T, sql string) {
		Resembles(sql)
		for _, fault := range Faults(sql, Unknown) {
			if fault.Apply(sql) == sql && fault.Kind != SwappedColumn { // a list can name the same column twice
				t.Errorf("%+v changes nothing", fault)
			}
		}
	})
}
