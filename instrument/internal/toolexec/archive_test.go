package toolexec

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/instrument/site"
)

func TestAddedMembersAreReadBackAndHarmNoImporter(t *testing.T) {
	archive := compilePlain(t, "example.com/lib", "package lib\n\nconst Answer = 42\n")
	// Data of an odd length is padded, and data may itself look like a member.
	members := []struct{ name, data string }{
		{"odd", "abc"},
		{"empty", ""},
		{"nested", formatMember("even", "wrong")},
		{"even", "abcd"},
	}
	for _, m := range members {
		if err := appendFile(archive, formatMember(m.name, m.data)); err != nil {
			t.Fatal(err)
		}
	}
	for _, m := range members {
		if got, err := readMember(archive, m.name); got != m.data || err != nil {
			t.Errorf("member %s is %q, %v; want %q", m.name, got, err, m.data)
		}
	}
	if got, err := StoredSites(archive); got != "" || err != nil {
		t.Errorf("an archive without sites has the sites %q, %v", got, err)
	}
	imports := parseImportConfig(t, "packagefile example.com/lib="+archive)
	if _, err := imports.importer().Import("example.com/lib"); err != nil {
		t.Errorf("the package cannot be imported: %v", err)
	}
}

func TestReadMemberRejectsBadFiles(t *testing.T) {
	whole := archiveMagic + formatMember(sitesMember, "some sites")
	for name, path := range map[string]string{
		"a missing file":       filepath.Join(t.TempDir(), "missing.a"),
		"a file of text":       writeTemp(t, "text.a", strings.Repeat("no archive ", 20)),
		"a member that is cut": writeTemp(t, "cut.a", whole[:len(whole)-4]),
	} {
		if got, err := StoredSites(path); err == nil {
			t.Errorf("%s has the sites %q, want an error", name, got)
		}
	}
}

func TestGatherSitesJoinsThePackagesInScope(t *testing.T) {
	key := func(digit string) string { return strings.Repeat(digit, rt.HexLen) }
	var config strings.Builder
	for path, keys := range map[string]string{"b": key("1") + key("3"), "a": key("2") + key("3"), "plain": ""} {
		archive := compilePlain(t, path, "package p\n")
		config.WriteString("packagefile " + path + "=" + archive + "\n")
		if path == "plain" {
			continue
		}
		if err := storeSites(archive, &site.Package{Path: path}, keys); err != nil {
			t.Fatal(err)
		}
	}
	encoded, keys, err := gatherSites(parseImportConfig(t, config.String()), site.Package{})
	if err != nil {
		t.Fatal(err)
	}
	if want := key("1") + key("2") + key("3"); keys != want {
		t.Errorf("the keys are %s, want %s", keys, want)
	}
	table, err := site.Read([]byte(encoded))
	if err != nil {
		t.Fatal(err)
	}
	var paths []string
	for _, p := range table.Packages() {
		paths = append(paths, p.Path)
	}
	if got := strings.Join(paths, " "); got != "a b" {
		t.Errorf("the table has the packages %q, want a and b", got)
	}
}

func TestHasInitTask(t *testing.T) {
	for src, want := range map[string]bool{
		"package p\n\nvar N = 1\n":                        false,
		"package p\n\nvar N int\n\nfunc init() { N++ }\n": true,
	} {
		if got := hasInitTask(compilePlain(t, "p", src)); got != want {
			t.Errorf("got %t for\n%s", got, src)
		}
	}
}
