package toolexec

// The archive of a package holds its export data, which has the types that importers see. From Go 1.28 the compiler
// writes the export data and the code to two files. The go command joins them later, and only the joined archive
// is cached. So an importer may be given either kind of file, and the go command's key for it covers only export data.

import (
	"fmt"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"strings"

	"golang.org/x/tools/go/gcexportdata"
)

// exportMember is the member of an archive that has the export data, between these two markers.
const (
	exportMember           = "__.PKGDEF"
	exportStart, exportEnd = "\n$$B\n", "\n$$\n"
)

// readTypes reads the types of a package from its archive, and adds all packages that they mention to loaded.
// The reader in x/tools knows newer releases of Go than the one in the standard library that has built rtsearch.
func readTypes(archive, path string, fset *token.FileSet, loaded map[string]*types.Package) (*types.Package, error) {
	member, err := readMember(archive, exportMember)
	if err != nil {
		return nil, err
	}
	_, data, _ := strings.Cut(member, exportStart)
	data = strings.TrimSuffix(data, exportEnd)
	// Go 1.28 marks the unified format as private to the compiler. Its number of the version still tells whether it can be read.
	if rest, isPrivate := strings.CutPrefix(data, "p"); isPrivate {
		data = "u" + rest
	}
	pkg, err := gcexportdata.Read(strings.NewReader(data), fset, loaded, path)
	if err != nil {
		// The reader takes what it does not know for a bug of its own, and its message would only mislead.
		return nil, fmt.Errorf("rtsearch cannot read the types of package %s", path)
	}
	return pkg, nil
}

// separateCode returns the path of the file to which the step's compiler writes the code, or "" if that is in the archive.
func (s step) separateCode() string { return s.flag("-linkobj") }

// initNote returns the path of the file whose presence says that the package in an archive with no code has to be initialised.
func initNote(archive string) string { return archive + ".rtsearch-init" }

// noteInitTask lets [hasInitTask] answer for an archive that the step has written without its code.
func (s step) noteInitTask() error {
	if code := s.separateCode(); code == "" || !hasInitTask(code) {
		return nil
	}
	return os.WriteFile(initNote(s.flag("-o")), nil, 0o666)
}

// markAsProbed adds a file to a package in which no site has changed a file, if the go command's key for its importers covers
// only its export data. The file sets that apart from the plain package's, since an importer's probes depend on which it gets.
func (c *compilation) markAsProbed() error {
	if c.separateCode() == "" {
		return nil
	}
	file, err := parser.ParseFile(token.NewFileSet(), c.files[0], nil, parser.PackageClauseOnly)
	if err != nil {
		return err
	}
	return c.addFile("probed.go", fmt.Appendf(nil, "package %s\n\nconst %s = \"\"\n", file.Name.Name, sumName(c.flag("-p"))))
}
