package sandbox

import (
	"os"
	"runtime"
	"testing"
)

func TestWritesOutsideAreRefused(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		actions := []string{
			// Each kind of change.
			"write|$OUT/file", "write|$OUT/new", "patch|$OUT/file", "truncate|$OUT/file",
			"remove|$OUT/file", "remove-all|$OUT/file", "mkdir|$OUT/new/deep",
			"rename|$OUT/file|mine", "rename|data/a|$OUT/file",
			"link|$OUT/file|mine", "link|data/a|$OUT/new", "symlink|x|$OUT/new",
			"chmod|$OUT/file", "touch|$OUT/file",
			// Each way to name the file.
			"fchmod|$OUT/file",
			"root-write|$OUT|file", "root-remove|$OUT|file", "root-chmod|$OUT|file", "root-rename|$OUT|file",
			"root-mkdir|$OUT|new", "root-link|$OUT|file",
			"write|../../outside/file",
			// A child with an empty environment.
			"self|remove|$OUT/file",
		}
		if runtime.GOOS != "windows" {
			f.must(os.Symlink(f.outside, f.module+"/cmd/out"))
			f.must(os.Symlink("../../outside/missing", f.module+"/cmd/dangling"))
			actions = append(actions, "chown|$OUT/file", "write|out/file", "write|dangling", "write|out/dir/../file")
		}
		f.expectNoChangeToFiles()
		b := f.newBox()
		for _, action := range actions {
			f.expectRefusal(b, action, "--allow-write="+f.outside)
		}
		// An absolute path names the real module, and not its copy.
		f.expectRefusal(b, "write|"+f.module+"/notes", "--allow-write="+f.module)
		f.expectOutput(b, fails("remove-all|$OUT"))
	})
}

func TestWritesThatWouldFailOrChangeNothingAreNotRefusals(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.expect(f.newBox(),
			succeeds("remove-all|$OUT/missing"), succeeds("mkdir|$OUT/dir"),
			fails("write|$OUT/missing/file"), fails("patch|$OUT/missing"))
	})
}

func TestWritesOfChildrenAreRefusedAndReported(t *testing.T) {
	f := newFixture(t)
	f.expectNoChangeToFiles()
	b := f.newSupervisedBox()
	for _, command := range []string{
		"echo x >$OUT/file", "rm $OUT/file", "mv $OUT/file .", "chmod 400 $OUT/file",
		"touch $OUT/file", "mkdir -p $OUT/new", "cd $OUT && rm file",
	} {
		f.expectRefusal(b, "sh|"+command, "--allow-write="+f.outside)
	}
}

func TestWritesToAllowedFoldersReachTheRealFiles(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.config.Permit.Write = []string{f.dir, f.module + "/cmd/data"}
		f.expect(f.newBox(), succeeds("write|$OUT/file"), succeeds("write|data/a"), succeeds("write|../notes"))
		f.expectFile("outside/file", "new")
		f.expectFile("module/cmd/data/a", "new")
		f.expectFile("module/notes", "old") // allowing a folder above the module does not expose the module
	})
}
