package toolexec

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"

	"github.com/rtsearch/rtsearch/instrument/site"
)

// A compiled package is a Unix archive. The linker skips a member whose name is
// shorter than 16 bytes and does not end like that of an object file.
const (
	sitesMember  = "rtsearch.sites"
	keysMember   = "rtsearch.keys"
	archiveMagic = "!<arch>\n"
	headerFormat = "%-16s%-12d%-6d%-6d%-8o%-10d`\n"
	headerSize   = 60
)

func storeSites(archive string, p *site.Package, keys string) error {
	encoded, err := site.Encode(p)
	if err != nil {
		return err
	}
	return appendFile(archive, []byte(member(sitesMember, encoded)+member(keysMember, keys)))
}

func member(name, data string) string {
	return fmt.Sprintf(headerFormat, name, 0, 0, 0, 0o644, len(data)) + data + strings.Repeat("\x00", len(data)%2)
}

// StoredSites returns the encoded sites in a compiled package, or "" if the
// package is not in scope and lacks no hook.
func StoredSites(archive string) (string, error) { return readMember(archive, sitesMember) }

// readMember returns "" for one that is not there.
func readMember(archive, name string) (string, error) {
	f, err := os.Open(archive)
	if err != nil {
		return "", err
	}
	defer f.Close()
	header := make([]byte, headerSize)
	for offset := int64(len(archiveMagic)); ; {
		if _, err := f.ReadAt(header, offset); errors.Is(err, io.EOF) {
			return "", nil
		} else if err != nil {
			return "", err
		}
		size, err := strconv.ParseUint(strings.TrimSpace(string(header[48:58])), 10, 32)
		if err != nil {
			return "", fmt.Errorf("%s is not a compiled package", archive)
		}
		offset += headerSize
		if strings.TrimSpace(string(header[:16])) == name {
			encoded := make([]byte, size)
			_, err := f.ReadAt(encoded, offset)
			return string(encoded), err
		}
		offset += int64(size + size%2)
	}
}
