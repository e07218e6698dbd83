package site

import (
	"bytes"
	"compress/gzip"
	"encoding/base64"
	"encoding/gob"
	"errors"
	"fmt"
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
// for the layout of the agent's memory in the same binary.
//
// Version 2 adds sites that are not strings, calls, and what hooks and traces need of the agent.
// Version 3 adds the agent's shortcuts.
const FormatVersion = 3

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

var header = regexp.MustCompile(regexp.QuoteMeta(magic) + `(\d+):`)

// ReadBinary returns the table of a probed binary. It finds the table by its
// first bytes, and so works for any format of executable.
func ReadBinary(path string) (*Table, error) {
	data, err := os.ReadFile(path)
	if err != nil {
		return nil, err
	}
	t, err := Read(data)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", path, err)
	}
	return t, nil
}

// Read returns the table whose stored form is somewhere in data.
func Read(data []byte) (*Table, error) {
	// The program's own data may start like a table.
	problem := ErrNoTable
	for _, at := range header.FindAllSubmatchIndex(data, -1) {
		version, err := strconv.Atoi(string(data[at[2]:at[3]]))
		if err != nil || version > FormatVersion {
			problem = fmt.Errorf("its site table has version %s, which needs a newer rtsearch", data[at[2]:at[3]])
			continue
		}
		body, _, _ := bytes.Cut(data[at[1]:], []byte(";"))
		packages, err := decodeAll(string(body))
		if err != nil {
			problem = fmt.Errorf("its site table is damaged: %w", err)
			continue
		}
		t, err := NewTable(packages)
		if err == nil {
			t.Version = version
		}
		return t, err
	}
	return nil, problem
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
