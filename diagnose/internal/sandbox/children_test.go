package sandbox

import (
	"path/filepath"
	"runtime"
	"slices"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// This test asks the box directly, so it also covers the symbolic links of macOS when it runs on Linux.
func TestDecisionOnTheFolderOfAChild(t *testing.T) {
	f := newFiles(t)
	f.config = Config{hooksOnly: true, Permit: permit.Set{Write: []string{filepath.Join(f.outside, "dir")}}}
	b := f.newBox()
	copied, err := b.CopyPath(f.module)
	f.must(err)
	for dir, wantRefused := range map[string]string{
		copied + "/.":              "",
		copied + "/cmd/data":       "",
		copied + "/missing":        "",
		copied + "/../outside/dir": "",
		b.TempDir():                "",
		copied + "/.git":           filepath.Join(f.module, ".git"),
		copied + "/../outside":     f.outside,
		f.module:                   f.module,
	} {
		f.must(b.Reset())
		b.PretendWrites() // which must not make a start seem to succeed
		result, _ := b.replyToHook(mayStartIn, 0, dir)
		want, wantRefusals := proceed, []permit.Refusal(nil)
		if wantRefused != "" {
			want = syscall.EACCES
			wantRefusals = []permit.Refusal{{Kind: permit.Start, Target: wantRefused, Flag: "--allow-write=" + wantRefused}}
		}
		if result != want || !slices.Equal(b.Refusals(), wantRefusals) {
			t.Errorf("%s: the decision is %d, and the refusals are %#v", dir, result, b.Refusals())
		}
	}
}

func TestChildNeedsAFlagToStartInARealFolder(t *testing.T) {
	if runtime.GOOS == "linux" {
		t.Skip("Linux confines the child itself")
	}
	f := newFixture(t)
	before := f.describeFiles()
	b := f.newBox()
	f.expect(b, succeeds("start-in||a"), succeeds("start-in|data|a"), prints("read|data/a", "new"), succeeds("start-in-current|..|a"))
	for _, verb := range []string{"start-in|", "start-in-current|"} {
		f.expectRefusal(b, verb+"../../outside|file", "--allow-write="+f.outside)
		f.expectRefusal(b, verb+"$OUT|file", "--allow-write="+f.outside)
		f.expectRefusal(b, verb+"../.git|HEAD", "--allow-write="+filepath.Join(f.module, ".git"))
	}
	if after := f.describeFiles(); after != before {
		t.Errorf("the files were\n%s\nand are\n%s", before, after)
	}

	f.config.Permit.Write = []string{f.outside}
	f.expect(f.newBox(), succeeds("start-in|../../outside|file"))
	f.expectFile("outside/file", "new")
}
