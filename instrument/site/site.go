// Package site describes the places in a program's source that have probes, and stores that description, the
// site table, in the program's binary. A probe passes only an id to the agent, and the table turns that id back
// into a file, a line and an expression.
//
// The rewriter makes one [Package] for each package in scope; site.go, call.go, branch.go and mutant.go have
// its parts. format.go stores the packages in a binary and reads them back, and table.go joins them into a
// [Table]. relocation.go translates between the positions that a stack shows and the positions in the files.
// supplement.go stands in for the files on a machine that lacks them, and paths.go spells their paths as that machine does.
//
// This package is a part of rtsearch, and is not for import by other modules.
package site

import (
	"crypto/sha256"
	"encoding/binary"
	"slices"
)

// An ID names a site within a program. Its high bits are a hash of the package's path, and its low bits are
// the site's index in the package. So each package can be numbered, and cached, without regard to the others.
type ID uint64

const indexBits = 24

// MaxPerPackage is the largest number of sites in a package.
const MaxPerPackage = 1 << indexBits

// FirstID returns the id of the first site of the package with the given path.
func FirstID(path string) ID {
	sum := sha256.Sum256([]byte(path))
	return ID(binary.BigEndian.Uint64(sum[:])) &^ (MaxPerPackage - 1)
}

// NamePrefix starts each name that the rewriter adds to a package.
const NamePrefix = "_rtsearch"

// HookPrefix starts the names of the functions and the fields that hooks add to a library.
const HookPrefix = "rtsearch_"

// A Type says how a site holds its text.
type Type string

// The types of site.
const (
	String    Type = "string"
	Bytes     Type = "bytes"
	Interface Type = "interface" // an interface that may hold a string or bytes
	Fields    Type = "fields"    // a struct, a slice or a map that crosses the edge of the scope
)

// A Site is an expression that is evaluated at run time, and may hold a text.
// Calls, branches and statements use the type too, but only for their position and their Expr.
type Site struct {
	// The position is the physical one, whatever any //line directives say.
	File               string // absolute
	Line               int
	Column             int // in bytes, from 1
	EndLine, EndColumn int // just past the last byte

	Expr string // the source text, cut short if it is long
	Type Type
	// Variable names what a call's result is assigned to, if the site has the type [Fields]. A field's path starts with it.
	Variable string

	// Origin says that the value is made here, or enters the scope here. Whether the text is, depends on the Derivation too.
	Origin     bool
	Derivation Derivation
	// From lists the other packages that the value may come from.
	// If one of them has no probes, [NewTable] makes the site an origin.
	From []string

	Constant bool // the site always yields Value
	// Value is the text of a constant. It is also set for the constant that initialises a package-level
	// string variable. That site is not Constant, because the linker's -X flag may replace the text.
	Value string
	// Compared says that the constant is only compared or looked up, so that its text goes no further.
	Compared bool
	// Declared is the position of the declaration, if the constant has a name. Its File is empty if that is not known,
	// as for a constant of a package out of scope.
	Declared Position
	// Imported names the constant, if another package in scope declares it. [NewTable] sets Declared from it.
	Imported QualifiedName

	// Unprobed says why the site has no probe. It is empty if the site has a probe.
	Unprobed string
}

// A QualifiedName names something that a package declares.
type QualifiedName struct {
	Path string // of the package
	Name string
}

// A Declaration says where a name is declared.
type Declaration struct {
	Name     string
	Position Position // the physical one
}

// Contains reports whether other lies within s in the source.
func (s *Site) Contains(other *Site) bool {
	return s.File == other.File &&
		slices.Compare([]int{s.Line, s.Column}, []int{other.Line, other.Column}) <= 0 &&
		slices.Compare([]int{s.EndLine, s.EndColumn}, []int{other.EndLine, other.EndColumn}) >= 0
}

// A File is a source file as it was compiled.
type File struct {
	Path string
	Sum  [sha256.Size]byte // of the file's contents
	// Replaces is set if the go command's -overlay flag has put this file
	// in the place of another. It is the path of that other file, which stacks show.
	Replaces string
}

// MaxSummed is the size of the largest embedded file that gets a checksum.
// A larger one is seldom text, and reading it would slow each build of its package.
const MaxSummed = 16 << 20

// A Package is one package's part of the site table.
type Package struct {
	Path        string // as the compiler knows it: "main" for a command
	Files       []File // only the files that have an entry in one of the lists below
	Dir         string // the package's folder
	TrimmedDir  string // the name that -trimpath gives Dir, or "" without that flag
	Relocations []Relocation

	Sites []Site // in the order of their ids
	Calls []Call
	// Errors lists the places where an error is made, chosen or returned by a call, in the
	// order of their ids. They are numbered apart from Sites. Only the position and Expr are set.
	Errors []Site
	// Exported lists the string constants that other packages can name.
	Exported []Declaration
	// Tags lists the tags of struct fields, which libraries may show, if they may have prose. Only the position and Value are set.
	Tags []Site
	// Embedded lists the files that //go:embed directives name. A file larger than [MaxSummed] has no Sum.
	Embedded []File
	// Branches is filled beside Sites, if the build asks for probes on branches.
	Branches []Branch
	// Statements is filled in the place of Sites, in a build that records which tests run each statement.
	// The source of a statement ends where its first block of other statements starts.
	Statements []Site

	// Mutants is filled beside Statements, if the build asks for mutants in this package.
	Mutants []Mutant
	// Functions and Rest are filled if test code has probes on its statements too. Rest is a checksum
	// of all the declarations that are not in Functions, and of the signatures of the methods that are.
	Functions []Function
	Rest      [sha256.Size]byte

	// Failure says why the package was compiled without probes. It is empty if the package has its probes.
	Failure string

	// Unhooked has a warning for each hook that could not be added to the package.
	Unhooked []string
	// Lacks has the groups that those hooks belong to.
	Lacks HookSet
	// Tested is set in one Library entry of a test binary. It is the import path of the package whose tests those are.
	Tested string
	// Supplement is set in one Library entry of a binary from 'rtsearch build'.
	Supplement *Supplement
	// Advice is set in one Library entry if the toolchain is newer than rtsearch knows. It says what the user can do about that.
	Advice string
	// Library says that the package is out of scope, and is stored only for the sake of the fields from Unhooked on.
	Library bool
}
