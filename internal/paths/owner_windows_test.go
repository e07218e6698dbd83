package paths

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// share lets everyone read a folder, and all that is made in it.
func share(t *testing.T, dir string) {
	own, err := user()
	must(t, err)
	descriptor, err := windows.SecurityDescriptorFromString(fmt.Sprintf("D:(A;OICI;FA;;;%s)(A;OICI;FRFX;;;WD)", own))
	must(t, err)
	list, _, err := descriptor.DACL()
	must(t, err)
	must(t, windows.SetNamedSecurityInfo(dir, windows.SE_FILE_OBJECT, windows.DACL_SECURITY_INFORMATION, nil, nil, list, nil))
}

// newFolder returns a folder in a private one. Wine always adds the rights of the folder above to those that are set.
func newFolder(t *testing.T) string {
	parent, err := MkdirTemp(t.TempDir(), "")
	must(t, err)
	dir, err := MkdirTemp(parent, "")
	must(t, err)
	return dir
}

func TestNewFoldersInheritNoRightsOfOthers(t *testing.T) {
	parent := t.TempDir()
	share(t, parent)
	named := filepath.Join(parent, "named")
	must(t, CreatePrivate(named))
	random, err := MkdirTemp(parent, "random-")
	must(t, err)
	for _, dir := range []string{named, random} {
		must(t, CheckPrivate(dir))
	}
}

func TestSharedFolderIsRefusedUntilItIsRestricted(t *testing.T) {
	dir := newFolder(t)
	share(t, dir)
	if err := CreatePrivate(dir); !strings.HasSuffix(fmt.Sprint(err), "is open to other users") {
		t.Errorf("CreatePrivate = %v", err)
	}
	must(t, RestrictDir(dir))
	must(t, CheckPrivate(dir))
}

func TestRestrictFileShutsOthersOut(t *testing.T) {
	f, err := os.Create(filepath.Join(newFolder(t), "token"))
	must(t, err)
	defer f.Close()
	share(t, f.Name())
	before := isOpenToOthers(f.Name(), nil)
	must(t, RestrictFile(f))
	if after := isOpenToOthers(f.Name(), nil); !before || after {
		t.Errorf("the file was open to others before: %t, and after: %t", before, after)
	}
}
