// Package mutant has the hooks of a build with mutants. They switch on the mutant that
// the environment names, and let a mutant change SQL that is not in the program's source.
package mutant

import (
	"embed"

	"github.com/rtsearch/rtsearch/agent/mutant"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

//go:embed added
var added embed.FS

// Tables lists the hooks and the files of this package.
var Tables = []spec.Table{{
	Set: site.MutantHooks,
	Hooks: []spec.Hook{
		{Package: "database/sql", Func: "(db *DB) prepareDC(_, _, _, _, query)", Do: ReplaceSQL("query")},
		{Package: "database/sql", Func: "(db *DB) execDC(_, _, _, query)", Do: ReplaceSQL("query")},
		{Package: "database/sql", Func: "(db *DB) queryDC(_, _, _, _, query)", Do: ReplaceSQL("query")},
	},
	Files: []spec.File{{Package: "runtime", Folder: added, Name: "mutant_runtime.go"}},
}}

// ReplaceSQL returns an action that lets the active mutant replace the SQL in a parameter.
// Its hook must come before the hooks of package external, so that they see the SQL that is really sent.
func ReplaceSQL(parameter string) spec.Action {
	return spec.Action{If: spec.Call(mutant.Replacing), Code: parameter + " = " + spec.Call(mutant.Replace, parameter)}
}
