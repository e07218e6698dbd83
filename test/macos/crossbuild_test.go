//go:build linux || darwin

package macos

import (
	"bytes"
	"crypto/sha256"
	"debug/macho"
	"encoding/binary"
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/go-delve/delve/pkg/proc"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestBinaryForAppleSiliconIsSignedAndSearchable(t *testing.T) {
	u := newUser(t)
	path := filepath.Join(u.home, "subject")
	build := u.command("build", "-o", path, ".")
	build.Env = append(build.Env, "GOOS=darwin", "GOARCH=arm64")
	u.output(build, 0)

	table, err := site.ReadBinary(path)
	must(t, err)
	if packages := table.Packages(); len(packages) != 1 || packages[0].Failure != "" || len(packages[0].Sites) == 0 {
		t.Errorf("the site table has %+v", packages)
	}
	checkSignature(t, path)

	// macOS loads each binary at a random distance from the address that the linker has chosen.
	const linkedAt, slide = 0x100000000, 0x2a4000
	info := proc.NewBinaryInfo("darwin", "arm64", false)
	must(t, info.LoadBinaryInfo(path, linkedAt+slide, nil))
	defer info.Close()
	file, err := macho.Open(path)
	must(t, err)
	defer file.Close()
	i := slices.IndexFunc(file.Symtab.Syms, func(s macho.Symbol) bool { return s.Name == agent.TrapSymbol })
	traps := info.LookupFunc()[agent.TrapSymbol]
	if i < 0 || len(traps) != 1 || traps[0].Entry != file.Symtab.Syms[i].Value+slide {
		t.Errorf("Delve finds the trap at %+v, and the symbol table has it at index %d", traps, i)
	}
}

// checkSignature checks what macOS does before it runs a binary on arm64: that the binary ends
// with a signature, and that the signature has the hash of each page before it.
func checkSignature(t *testing.T, path string) {
	t.Helper()
	data, err := os.ReadFile(path)
	must(t, err)
	file, err := macho.NewFile(bytes.NewReader(data))
	must(t, err)
	const loadCodeSignature = 0x1d
	i := slices.IndexFunc(file.Loads, func(l macho.Load) bool { return file.ByteOrder.Uint32(l.Raw()) == loadCodeSignature })
	if i < 0 {
		t.Fatal("the binary has no signature")
	}
	start, size := file.ByteOrder.Uint32(file.Loads[i].Raw()[8:]), file.ByteOrder.Uint32(file.Loads[i].Raw()[12:])
	if int(start+size) != len(data) {
		t.Fatalf("the signature ends at %d, and the file at %d", start+size, len(data))
	}
	// The signature starts with an index of its parts, of which the first is the directory of hashes.
	encoded := data[start+binary.BigEndian.Uint32(data[start+16:]):]
	var directory struct {
		Magic, Length, Version, Flags, HashOffset, NameOffset, SpecialHashes, Hashes, CodeLimit uint32
		HashSize, HashType, Platform, PageBits                                                  uint8
	}
	_, err = binary.Decode(encoded, binary.BigEndian, &directory)
	must(t, err)
	if directory.CodeLimit != start {
		t.Fatalf("the signature covers %d bytes of %d", directory.CodeLimit, start)
	}
	hashes := encoded[directory.HashOffset:]
	for page := range slices.Chunk(data[:start], 1<<directory.PageBits) {
		if hash := sha256.Sum256(page); !bytes.HasPrefix(hashes, hash[:]) {
			t.Fatal("a page has been changed after the signing")
		}
		hashes = hashes[sha256.Size:]
	}
}
