package toolexec

// A compiled package is a Unix archive, as ar(5) describes it. This file adds
// members of rtsearch's own to such an archive, and reads them back.

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// The members that rtsearch adds. The linker skips a member whose name
// is shorter than 16 bytes and does not end like the name of an object file.
const (
	sitesMember = "rtsearch.sites" // the package's part of the site table, encoded by package site
	keysMember  = "rtsearch.keys"  // the package's keys; see keys.go
	// probedMember is not empty if the package has its probes. The sites say so too, but are slow to decode.
	probedMember = "rtsearch.probed"
)

// An archive starts with archiveMagic. Each member has a header, and then data that is padded to an even length.
const (
	archiveMagic = "!<arch>\n"
	headerFormat = "%-16s%-12d%-6d%-6d%-8o%-10d`\n" // name, time, owner, group, mode and size
	headerSize   = 60

	// The offsets of the two fields of a header that are read.
	nameEnd            = 16
	sizeStart, sizeEnd = 48, 58
)

// storeSites adds a package's sites and keys to its archive.
func storeSites(archive string, p *site.Package, keys string) error {
	encoded, err := site.Encode(p)
	if err != nil {
		return err
	}
	members := formatMember(sitesMember, encoded) + formatMember(keysMember, keys)
	if !p.Library && p.Failure == "" {
		members += formatMember(probedMember, "yes")
	}
	return appendFile(archive, members)
}

// formatMember returns a member as it stands in an archive.
func formatMember(name, data string) string {
	header := fmt.Sprintf(headerFormat, name, 0, 0, 0, 0o644, len(data))
	padding := strings.Repeat("\x00", len(data)%2)
	return header + data + padding
}

// StoredSites returns the encoded [site.Package] in the archive of a compiled package. It returns "" for a
// package that is out of scope, unless that package has a warning about a hook that could not be added.
func StoredSites(archive string) (string, error) { return readMember(archive, sitesMember) }

// IsArchive reports whether a file is the archive of a compiled package.
func IsArchive(path string) bool {
	f, err := os.Open(path)
	if err != nil {
		return false
	}
	defer f.Close()
	start := make([]byte, len(archiveMagic))
	_, err = io.ReadFull(f, start)
	return err == nil && string(start) == archiveMagic
}

// readMember returns the data of the named member of an archive, or "" if the archive has no such member.
func readMember(archive, name string) (string, error) {
	f, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer f.Close()
	header := make([]byte, headerSize)
	for offset := int64(len(archiveMagic)); ; {
		_, err := f.ReadAt(header, offset)
		if errors.Is(err, io.EOF) {
			return "", nil
		}
		if err != nil {
			return "", err
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[sizeStart:sizeEnd])), 10, 32)
		if err != nil {
			return "", fmt.Errorf("%s is not a compiled package", archive)
		}
		offset += headerSize
		if strings.TrimSpace(string(header[:nameEnd])) == name {
			data := make([]byte, size)
			_, err := f.ReadAt(data, offset)
			return string(data), err
		}
		offset += int64(size + size%2)
	}
}

// hasInitTask reports whether the package in an archive has, or imports a package that has, code to run
// before main. The compiler gives such a package a symbol whose name ends in "..inittask".
func hasInitTask(archive string) bool {
	if exists(initNote(archive)) {
		return true
	}
	data, err := os.ReadFile(archive)
	return err == nil && bytes.Contains(data, []byte("..inittask"))
}

// appendFile adds text to the end of a file in a single write. It creates the file if need be.
func appendFile(path, text string) error {
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
	if err != nil {
		return err
	}
	_, writeErr := f.WriteString(text)
	closeErr := f.Close()
	return errors.Join(writeErr, closeErr)
}
