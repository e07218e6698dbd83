package rt

// The linker sets these variables with its -X flag.
var (
	// SiteTable is the program's site table, encoded by package site.
	// The agent never decodes it, but only hashes it or copies it for rtsearch.
	SiteTable string

	// scopeKeys has the keys of the executable, in the form of [Scope.Keys].
	scopeKeys string
)

// SiteIndexBits is the number of low bits of a site's id that count the sites
// of one package. The higher bits are a hash of the package's import path.
const SiteIndexBits = 24
