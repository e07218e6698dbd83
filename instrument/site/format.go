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
	"regexp"
	"strconv"
	"strings"
)

// FormatVersion numbers the stored form of a table:
//
//	rtsearch.sites/VERSION:PACKAGE,PACKAGE,...;
//
// Each PACKAGE is a [Package] in gob, gzip and base64. The form is plain text
// because it passes through the linker's command line. The version also stands
// for the layout of the agent's memory in the same binary. A binary is a build product, so
// only tables of this version are read.
const FormatVersion = 4

const magic = "rtsearch.sites/"

// ErrNoTable reports a binary that rtsearch did not build.
var ErrNoTable = errors.New("it holds no site table, so rtsearch did not build it")

// Encode returns the stored form of one package.
func Encode(p *Package) (string, error) {
	var packed bytes.Buffer
	w := gzip.NewWriter(&packed)
	if err := errors.Join(gob.NewEncoder(w).Encode(p), w.Close()); err != nil {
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
	return p, gob.NewDecoder(r).Decode(p)
}

// Join returns the stored form of a table, given those of its packages.
func Join(packages []string) string {
	return magic + strconv.Itoa(FormatVersion) + ":" + strings.Join(packages, ",") + ";"
}

// ReadBinary returns the table of a probed binary. It finds the table by its
// first bytes, and so works for any format of executable.
func ReadBinary(path string) (*Table, error) {
	f, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer f.Close()
	t, err := scan(f)
	if _, named := errors.AsType[*fs.PathError](err); err != nil && !named {
		err = fmt.Errorf("%s: %w", path, err)
	}
	return t, err
}

// Read returns the table whose stored form is somewhere in data.
func Read(data []byte) (*Table, error) { return scan(bytes.NewReader(data)) }

var header = regexp.MustCompile(`^(\d+):`)

// scan reads no further than the table. Most of a binary comes after it.
func scan(r io.Reader) (*Table, error) {
	candidates := bufio.NewScanner(r)
	candidates.Buffer(make([]byte, 1<<20), math.MaxInt)
	candidates.Split(nextCandidate)
	problem := ErrNoTable
	for candidates.Scan() { // the program's own data may start like a table
		start := header.FindSubmatch(candidates.Bytes())
		if start == nil {
			continue
		}
		version, err := strconv.Atoi(string(start[1]))
		if err != nil || version > FormatVersion {
			problem = fmt.Errorf("its site table has version %s, which needs a newer rtsearch; or rebuild it with 'rtsearch build'", start[1])
			continue
		}
		if version < FormatVersion {
			problem = errors.New("an older rtsearch has built it; rebuild it with 'rtsearch build'")
			continue
		}
		packages, err := decodeAll(string(candidates.Bytes()[len(start[0]):]))
		if err != nil {
			problem = fmt.Errorf("its site table is damaged: %w", err)
			continue
		}
		return NewTable(packages)
	}
	return nil, cmp.Or(candidates.Err(), problem)
}

// nextCandidate yields what lies between the magic and the next semicolon.
func nextCandidate(data []byte, atEOF bool) (advance int, token []byte, _ error) {
	at := bytes.Index(data, []byte(magic))
	if at < 0 {
		return max(0, len(data)-len(magic)), nil, nil
	}
	token, _, whole := bytes.Cut(data[at+len(magic):], []byte(";"))
	if !whole && !atEOF {
		return at, nil, nil
	}
	return at + len(magic), token, nil
}

func decodeAll(body string) (packages []*Package, _ error) {
	for encoded := range strings.SplitSeq(body, ",") {
		p, err := Decode(encoded)
		if err != nil {
			return nil, err
		}
		packages = append(packages, p)
	}
	return packages, nil
}
