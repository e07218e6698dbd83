package toolexec

// rtsearch runs test binaries itself, many times each. "go test -c" cannot build them all at once, because it
// refuses packages that have the same name. So the build runs "go test -exec" with a program that does not
// run a test binary, but moves it out of the go command's temporary folder.

import (
	"encoding/json"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/robustio"
)

// KeepArgument is a first argument for [Main]. It makes Main keep the test binary
// that follows it, and not run it. [Config.TestBinaries] lists what has been kept.
const KeepArgument = "-keep"

// A TestBinary is a binary that go test has built, with the way in which go test was about to run it.
type TestBinary struct {
	Path string   // in the build's scratch folder
	Dir  string   // the working folder, which is the folder of the tested package
	Args []string // the arguments, without the binary's own name
}

// keepTestBinary moves a test binary into a new folder within c.Scratch. It describes
// the binary in a JSON file beside that folder, from which [Config.TestBinaries] reads it.
func (c Config) keepTestBinary(path string, args []string) error {
	packageDir, err := os.Getwd()
	if err != nil {
		return err
	}
	folder, err := os.MkdirTemp(c.Scratch, "kept")
	if err != nil {
		return err
	}
	binary := TestBinary{Path: filepath.Join(folder, filepath.Base(path)), Dir: packageDir, Args: args}
	if err := robustio.Rename(path, binary.Path); err != nil { // on Windows, a virus scanner may have it open
		return err
	}
	encoded, _ := json.Marshal(binary) // strings cannot fail
	return os.WriteFile(folder+".json", encoded, 0o666)
}

// TestBinaries returns the test binaries that the build has kept, in no particular order.
func (c Config) TestBinaries() ([]TestBinary, error) {
	entries, err := os.ReadDir(c.Scratch)
	if err != nil {
		return nil, err
	}
	var binaries []TestBinary
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".json" {
			continue
		}
		encoded, err := os.ReadFile(filepath.Join(c.Scratch, entry.Name()))
		if err != nil {
			return nil, err
		}
		var binary TestBinary
		if err := json.Unmarshal(encoded, &binary); err != nil {
			return nil, err
		}
		binaries = append(binaries, binary)
	}
	return binaries, nil
}
