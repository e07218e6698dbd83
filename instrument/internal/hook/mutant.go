package hook

import "github.com/rtsearch/rtsearch/instrument/site"

// replaces lets a mutant change SQL that is not in the source.
func replaces(sql string) action {
	return action{when: "$mutant.Replacing()", code: sql + " = $mutant.Replace(" + sql + ")"}
}

// replacements are the hooks that only a build with mutants has. They come before
// the hooks on external calls, which so see the SQL that is really sent.
var replacements = inSet(site.MutantHooks, []Hook{
	{Package: "database/sql", Func: "(*DB).prepareDC", action: replaces("$5")},
	{Package: "database/sql", Func: "(*DB).execDC", action: replaces("$4")},
	{Package: "database/sql", Func: "(*DB).queryDC", action: replaces("$5")},
}, pgxReplacements("github.com/jackc/pgx/v4"), pgxReplacements("github.com/jackc/pgx/v5"))

// pgxReplacements returns the hooks for one major version of pgx.
func pgxReplacements(path string) []Hook {
	return []Hook{
		{Package: path, Func: "(*Conn).Prepare", action: replaces("$3")},
		{Package: path, Func: "(*Conn).Exec", action: replaces("$2")},
		{Package: path, Func: "(*Conn).Query", action: replaces("$2")},
		{Package: path, Func: "(*Batch).Queue", action: replaces("$1")},
	}
}
