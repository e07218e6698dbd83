package toolexec

import "strings"

// A mark is a compiler flag of rtsearch's own, which says what to do with one package. The build passes it
// with -gcflags, and it is removed before the compiler runs. The go command makes a package's flags part of
// its cache key, so a package is compiled again whenever the value after one of its marks changes.
const (
	// Mark puts a package in scope, so that it gets probes. Its value serves only as a cache key.
	Mark = "-rtsearch="
	// HookMark asks for a package's hooks. Its value serves only as a cache key.
	HookMark = "-rtsearch.hooks="

	// MutantMark, beside [Mark], asks for mutants in the package. Its value lists
	// the package's variables that the linker sets, with commas between them.
	MutantMark = "-rtsearch.mutants="
	// EditMark, beside [Mark], says that the package has the [Config.EditedFile].
	// Its value serves only as a cache key.
	EditMark = "-rtsearch.edit="
	// PluginMark, beside [Mark], says that the package is the main package of a plugin. It has no value.
	PluginMark = "-rtsearch.plugin"
)

// A markSet says which marks a package has.
type markSet struct {
	probes, hooks, mutants, edit, plugin bool

	linkerVariables []string // the value of the MutantMark
}

// cutMarks separates the marks from the other arguments of the compiler.
func cutMarks(args []string) (marks markSet, others []string) {
	for _, arg := range args {
		switch {
		case strings.HasPrefix(arg, Mark):
			marks.probes = true
		case strings.HasPrefix(arg, HookMark):
			marks.hooks = true
		case strings.HasPrefix(arg, MutantMark):
			marks.mutants = true
			marks.linkerVariables = strings.Split(strings.TrimPrefix(arg, MutantMark), ",")
		case strings.HasPrefix(arg, EditMark):
			marks.edit = true
		case arg == PluginMark:
			marks.plugin = true
		default:
			others = append(others, arg)
		}
	}
	return marks, others
}
