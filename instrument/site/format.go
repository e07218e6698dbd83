package site

import (
	"bufio"
	"bytes"
	"cmp"
	"compress/gzip"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"regexp"
	"runtime"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"
)

// FormatVersion numbers the stored form of a table, which is:
//
//	rtsearch.sites/VERSION:PACKAGE,PACKAGE,...;
//
// Each PACKAGE is a [Package] in gob, gzip and base64. The form is plain text because it passes through the
// linker's command line. Gob goes by the names of fields, so renaming a field of a Package needs a new version.
//
// The version also stands for the layout of the agent's memory in the same binary.
// A binary can always be built again, so a table of any other version is refused.
const FormatVersion = 6

// magic starts the stored form of a table.
const magic = "rtsearch.sites/"

// ErrNoTable reports a binary that rtsearch did not build.
var ErrNoTable = errors.New("it holds no site table, so rtsearch did not build it")

// Encode returns the stored form of one package. No other goroutine may use the package meanwhile.
func Encode(p *Package) (string, error) {
	p.convertPaths(filepath.ToSlash)
	defer p.convertPaths(filepath.FromSlash)
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := gob.NewEncoder(w).Encode(p); err != nil {
		return "", err
	}
	if err := w.Close(); err != nil {
		return "", err
	}
	return base64.RawURLEncoding.EncodeToString(packed.Bytes()), nil
}

// Decode is the inverse of [Encode].
func Decode(encoded string) (*Package, error) {
	r, err := gzip.NewReader(base64.NewDecoder(base64.RawURLEncoding, strings.NewReader(encoded)))
	if err != nil {
		return nil, err
	}
	p := new(Package)
	if err := gob.NewDecoder(r).Decode(p); err != nil {
		return nil, err
	}
	p.convertPaths(filepath.FromSlash)
	return p, nil
}

// Join returns the stored form of a table, given the result of [Encode] for each of its packages.
func Join(packages []string) string {
	return magic + strconv.Itoa(FormatVersion) + ":" + strings.Join(packages, ",") + ";"
}

// Append adds the result of [Encode] to the stored form of a table that has at least one package.
func Append(table, encoded string) string {
	return strings.TrimSuffix(table, ";") + "," + encoded + ";"
}

// ReadBinary returns the table of a probed binary. It finds the table by its first
// bytes, and so works for any format of executable. Its errors name the binary.
func ReadBinary(path string) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	t, err := findTable(f)
	if _, hasPath := errors.AsType[*fs.PathError](err); err != nil && !hasPath {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return t, err
}

// Read returns the table whose stored form is somewhere in data.
func Read(data []byte) (*Table, error) { return findTable(bytes.NewReader(data)) }

// versionPrefix matches what follows the magic, and captures the version.
var versionPrefix = regexp.MustCompile(`^(\d+):`)

// findTable returns the first valid table in r, and reads no further. Most of a binary comes after its table.
// The program's own data may start like a table, so an invalid table is an error only if no valid table follows.
func findTable(r io.Reader) (*Table, error) {
	candidates := bufio.NewScanner(r)
	candidates.Buffer(make([]byte, 1<<20), math.MaxInt)
	candidates.Split(splitCandidates)
	problem := ErrNoTable
	for candidates.Scan() {
		prefix := versionPrefix.FindSubmatch(candidates.Bytes())
		if prefix == nil {
			continue
		}
		if err := checkVersion(string(prefix[1])); err != nil {
			problem = err
			continue
		}
		packages, err := decodeList(string(candidates.Bytes()[len(prefix[0]):]))
		if err != nil {
			problem = fmt.Errorf("its site table is damaged: %w", err)
			continue
		}
		return NewTable(packages)
	}
	return nil, cmp.Or(candidates.Err(), problem)
}

// checkVersion returns an error, which tells the user what to do, unless the digits spell [FormatVersion].
func checkVersion(digits string) error {
	version, err := strconv.Atoi(digits)
	switch {
	case err != nil || version > FormatVersion:
		return fmt.Errorf("its site table has version %s, which needs a newer rtsearch; or rebuild it with 'rtsearch build'", digits)
	case version < FormatVersion:
		return errors.New("an older rtsearch has built it; rebuild it with 'rtsearch build'")
	}
	return nil
}

// splitCandidates is a [bufio.SplitFunc] whose tokens are the bytes between each magic and the next semicolon.
func splitCandidates(data []byte, atEOF bool) (advance int, token []byte, err error) {
	at := bytes.Index(data, []byte(magic))
	if at < 0 {
		return max(0, len(data)-len(magic)), nil, nil // the last bytes may be the start of a magic
	}
	token, _, complete := bytes.Cut(data[at+len(magic):], []byte(";"))
	if !complete && !atEOF {
		return at, nil, nil
	}
	// Advance past the magic only, because a false start may have the real table within its token.
	return at + len(magic), token, nil
}

// decodeList decodes packages that are separated by commas. A large
// program has hundreds, and a user waits for them, so it uses all processors.
func decodeList(list string) ([]*Package, error) {
	encoded := strings.Split(list, ",")
	packages := make([]*Package, len(encoded))
	var decoders errgroup.Group
	decoders.SetLimit(runtime.GOMAXPROCS(0))
	for i := range encoded {
		decoders.Go(func() (err error) {
			packages[i], err = Decode(encoded[i])
			return err
		})
	}
	return packages, decoders.Wait()
}
