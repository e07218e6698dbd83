package sqltext

import (
	"strings"
	"testing"
)

// withMarkedColumns returns the text of a command, with each column in braces.
func withMarkedColumns(c Command) string {
	text := c.Text
	for i := range c.Columns {
		column := c.Columns[len(c.Columns)-1-i]
		text = text[:column.Start] + "{" + text[column.Start:column.End] + "}" + text[column.End:]
	}
	return text
}

// columnCases holds commands in their normalized form, with braces added around each column.
var columnCases = map[Dialect][]string{
	Unknown: {
		"SELECT {product}, {price} FROM sale WHERE {merchant_id} >= ?",
		"SELECT extract(year FROM {created}), {year} FROM t",
		"SELECT {key}, {value} FROM kv WHERE {key}=? AND {first}<>? ORDER BY {key} DESC NULLS LAST",
		"SELECT {a}-?, {b}/{c}, {d}*{e}, {f}%?, -{g} FROM t WHERE {h}!=? OR {i}||{j}>=?",
		"SELECT s.{price} AS cost, sum(s.{n}) total, count(*), u.* FROM sale s JOIN users AS u " +
			"ON u.{id} = s.{user_id} GROUP BY cost HAVING total > ?",
		"SELECT sum({price}) AS price FROM t ORDER BY {price}",
		"SELECT n FROM (SELECT count({id}) AS n FROM t) x, y WHERE {z} IS NOT NULL",
		"WITH recent AS (SELECT {id} FROM a), old AS (SELECT {ref} FROM b) SELECT {id} " +
			"FROM recent LEFT OUTER JOIN old USING ({ref})",
		"INSERT INTO main.t ({a}, {key}) VALUES (?, ?) ON CONFLICT ({key}) " +
			"DO UPDATE SET {a} = excluded.{a} RETURNING {id}",
		"INSERT INTO t ({a}) SELECT {b} FROM u",
		"UPDATE t SET {a} = {a} + ?, {b} = NULL WHERE {c} NOT IN (SELECT {d} FROM u) AND {e} NOT LIKE ? ESCAPE ?",
		"DELETE FROM t WHERE {a} BETWEEN {b} AND {c} AND NOT {d}",
		"SELECT CASE {a} WHEN ? THEN {b} ELSE {c} END kind, " +
			"CAST({d} AS double precision), trim(BOTH ? FROM {e}) FROM t",
		"SELECT {a} FROM t WHERE {b} IS DISTINCT FROM {c} AND {d} > DATE ? " +
			"AND {date} < CURRENT_DATE LIMIT ? OFFSET ?",
		"SELECT sum({a}) FILTER (WHERE {b}) " +
			"OVER (PARTITION BY {c} ORDER BY {d} ROWS BETWEEN UNBOUNDED PRECEDING AND CURRENT ROW) FROM t",
		"SELECT {a} FROM t UNION ALL SELECT {b} FROM u; DELETE FROM v",
		"SELECT {größe}, {count}, {offset}, {interval}, t.{order} FROM t",
		"CREATE TABLE t ({id} INTEGER PRIMARY KEY, {name} varchar(?) NOT NULL)",
		"SELECT {id}, {copy} FROM t WHERE {following} = ? AND {row} = ?",
		"UPDATE t SET {following} = {following} + ?, {n} = ?",
		"SELECT {x} AS status FROM t JOIN u ON {a} = {b}, v WHERE {status} = ? ORDER BY status",
		"SELECT {a} FROM (SELECT {b} AS c FROM t) x WHERE c > ?",
		"PRAGMA table_info(t)",
		"SET search_path = app",

		"SELECT {a}, FROM t WHERE AND {b} = ))) OR ({c}",
		"SELEC a FORM t WHERE {b} = 'no end",
		"not SQL at all",
	},
	PostgreSQL: {
		`SELECT "t".{"Order"}, t.{"a""b"} FROM "public"."t" WHERE {a}::text = ? ` +
			`AND {b}::timestamp with time zone < {c} AT TIME ZONE ?`,
		"SELECT DISTINCT ON ({a}) {b} x FROM t WHERE {data}->>? = ? AND {tags} ?| ARRAY[?] " +
			"AND {c}[?:{n}] = ANY(?) ORDER BY x",
		"DELETE FROM t USING u WHERE t.{a} = u.{b} AND {c} < now() - INTERVAL ?",
		"SELECT {a} FROM t, LATERAL generate_series(?, {n}) g FOR UPDATE OF t SKIP LOCKED",
		`COPY "t" ({"a"}, {"b"}) FROM STDIN`,
	},
	MySQL: {
		"SELECT `t`.{`key`}, {key} FROM `db`.`t` USE INDEX (by_key) WHERE {a} <=> @x " +
			"AND {b} > NOW() - INTERVAL {n} DAY",
		"INSERT INTO t ({a}) VALUES (?) ON DUPLICATE KEY UPDATE {b} = VALUES({a}), {c} = {c} DIV ?",
		"SELECT timestampdiff(day, {a}, {b}), convert({c} USING utf8mb4) FROM t",
	},
	SQLite: {
		"SELECT {[a b]}, {`c`} FROM [t] WHERE {d} GLOB ? AND {e} IS {f}",
		"INSERT OR REPLACE INTO t({a}) VALUES(?)",
	},
}

func TestColumns(t *testing.T) {
	for dialect, cases := range columnCases {
		for _, want := range cases {
			sql := strings.NewReplacer("{", "", "}", "", "?|", "?|", "?", "'v'").Replace(want)
			if got := withMarkedColumns(Normalize(sql, dialect)); got != want {
				t.Errorf("got  %s\nwant %s", got, want)
			}
		}
	}
}

func TestNormalizeReplacesValues(t *testing.T) {
	for _, test := range []struct {
		dialect   Dialect
		sql, want string
	}{
		{
			SQLite,
			"SELECT a-1, a - -1, a+.5e-3, (-2), b2 FROM t LIMIT -1",
			"SELECT {a}-?, {a} - ?, {a}+?, (?), {b2} FROM t LIMIT ?",
		},
		{
			SQLite,
			"UPDATE t SET a=?1, b=:name, c=@c, d=$d, e=$5 WHERE f>=?12",
			"UPDATE t SET {a}=?, {b}=?, {c}=?, {d}=?, {e}=? WHERE {f}>=?",
		},
		{SQLite, `SELECT 'it''s', 'C:\', x'1F', 0x1F, a FROM t`, "SELECT ?, ?, ?, ?, {a} FROM t"},
		{PostgreSQL, `SELECT E'it\'s', $x$a'b$x$, $1::int, a FROM t`, "SELECT ?, ?, ?::int, {a} FROM t"},
		{MySQL, `SELECT 'it\'s', "text", _utf8'x', a FROM t # don't`, "SELECT ?, ?, ?, {a} FROM t"},
		{Unknown, `SELECT 'it\'s', a FROM t`, "SELECT ?, {a} FROM t"},
		{Unknown, "-- name: Get :one\nSELECT a/*don't*/,\n\tb FROM t;\n", "SELECT {a} , {b} FROM t"},
		{
			Unknown,
			"SELECT 1 WHERE a IN (1, -2, ?) AND b = TRUE AND c IS TRUE",
			"SELECT ? WHERE {a} IN (?) AND {b} = ? AND {c} IS TRUE",
		},
		{
			Unknown,
			"INSERT INTO t VALUES (1, now()), (NULL, now()),(3, now()) RETURNING a",
			"INSERT INTO t VALUES (?, now()) RETURNING {a}",
		},
		{
			Unknown,
			"SELECT 1 WHERE (a, b) IN ((1, 2), (3, 4)) OR c IN (1, d)",
			"SELECT ? WHERE ({a}, {b}) IN ((?, ?)) OR {c} IN (?, {d})",
		},
		{Unknown, "ROLLBACK TO SAVEPOINT sp9136", "ROLLBACK TO SAVEPOINT ?"},
	} {
		if got := withMarkedColumns(Normalize(test.sql, test.dialect)); got != test.want {
			t.Errorf("%s:\ngot  %s\nwant %s", test.sql, got, test.want)
		}
	}
}

func TestKey(t *testing.T) {
	key := func(sql string) string { return Normalize(sql, SQLite).Key }
	const sql = "SELECT a FROM t WHERE b = 1"
	if other := `select "A" from t where b=:b;`; key(other) != key(sql) {
		t.Errorf("%s differs from %s", other, sql)
	}
	if other := "SELECT a FROM t WHERE b >= 1"; key(other) == key(sql) {
		t.Errorf("%s is the same as %s", other, sql)
	}
}

func FuzzNormalize(f *testing.F) {
	for dialect, cases := range columnCases {
		for _, sql := range cases {
			f.Add(sql, uint8(dialect))
		}
	}
	f.Fuzz(func(t *testing.T, sql string, dialect uint8) {
		c := Normalize(sql, Dialect(dialect%4))
		for _, column := range c.Columns {
			name := strings.ToLower(c.Text[column.Start:column.End])
			isQuoted := strings.ContainsAny(name[:1], "\"`[")
			if name != column.Name && !isQuoted {
				t.Errorf("column %q is at %q", column.Name, name)
			}
		}
		rest := sql
		for _, part := range c.Fixed {
			var found bool
			_, rest, found = strings.Cut(rest, part)
			if !found {
				t.Fatalf("%q are not the parts of %q", c.Fixed, sql)
			}
		}
	})
}
