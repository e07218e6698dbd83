//go:build linux || darwin

package sandbox

import "testing"

func TestPretendedWritesChangeNothing(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.expectNoChangeToFiles()
		b := f.newBox()
		b.PretendWrites()
		f.expectOutput(b,
			succeeds("write|$OUT/file"), succeeds("remove|$OUT/file"),
			succeeds("mkdir|$OUT/a/b"), succeeds("write|$OUT/a/b/c"))
		if len(b.Refusals()) == 0 {
			f.Error("nothing is listed as refused")
		}
	})
}

func TestPretendedWritesCanBeReadBack(t *testing.T) {
	f := newFixture(t)
	f.createHugeFile("outside/dir/huge")
	f.expectNoChangeToFiles()
	f.failCopiesOfHugeFiles()
	b := f.newSupervisedBox()
	for _, steps := range [][]step{
		{ // a new file
			succeeds("write|$OUT/new"), prints("read|$OUT/new", "new"), prints("read|../../outside/new", "new"),
			prints("count|$OUT", "4 files"), succeeds("root-read|$OUT|dir/inner"),
		},
		{ // new folders
			succeeds("mkdir|$OUT/a/b"), prints("stat|$OUT/a/b", "d"),
			succeeds("write|$OUT/a/b/c"), prints("read|$OUT/a/b/c", "new"),
			prints("count|$OUT/a", "1 files"), fails("read|$OUT/a/d"),
		},
		{ // changes to an existing file
			succeeds("sh|printf er >>$OUT/file && test -r $OUT/file"), prints("read|$OUT/file", "older"),
			succeeds("chmod|$OUT/file"), prints("stat|$OUT/file", "-r-------- 5"),
		},
		{ // a file that replaces another
			succeeds("write|$OUT/new"), succeeds("fchmod|$OUT/new"), succeeds("rename|$OUT/new|$OUT/file"),
			prints("stat|$OUT/file", "-r-------- 3"), fails("read|$OUT/new"),
		},
		{ // moves out of the copy and into it
			succeeds("write|mine"), succeeds("rename|mine|$OUT/new"), prints("read|$OUT/new", "new"),
			succeeds("rename|$OUT/file|mine"), prints("read|mine", "old"),
		},
		{ // hard links
			succeeds("link|$OUT/file|mine"), prints("read|mine", "old"),
			succeeds("write|mine"), succeeds("link|mine|$OUT/new"), prints("read|$OUT/new", "new"),
		},
		{ // a symbolic link to a real folder
			succeeds("symlink|$OUT/dir|$OUT/link"), prints("read|$OUT/link/inner", "old"),
			succeeds("write|$OUT/link/inner"), prints("read|$OUT/dir/inner", "new"),
		},
		{ // a symbolic link into the box
			succeeds("symlink|$TMPDIR|$OUT/link"), succeeds("write|$OUT/link/x"), prints("read|$TMPDIR/x", "new"),
		},
		{ // a folder that is removed and made again
			succeeds("remove-all|$OUT/dir"), fails("stat|$OUT/dir"),
			succeeds("mkdir|$OUT/dir"), prints("count|$OUT", "1 files"),
		},
		{ // a change to a folder itself
			succeeds("touch|$OUT"), succeeds("sh|test $OUT/file -nt $OUT"),
			succeeds("root-write|$OUT|dir/inner"), prints("read|$OUT/dir/inner", "new"),
		},
		{ // a named pipe, which must not block the supervisor
			succeeds("sh|mkfifo $OUT/new && echo x >$OUT/new"),
		},
	} {
		b.PretendWrites()
		// Each run starts without what the last run has pretended.
		untouched := []step{prints("read|$OUT/file", "old"), fails("read|$OUT/new")}
		f.expectOutput(b, append(untouched, steps...)...)
		if len(b.Refusals()) == 0 {
			t.Errorf("%q: nothing is listed as refused", steps)
		}
		f.must(b.Reset())
	}
}

// A failure that is the same with and without pretended writes counts as the program's own. So the writes
// whose refusals have special errors, or that cannot be pretended, must still end differently in the two runs.
func TestRefusedWriteEndsDifferentlyWhenPretended(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.expectNoChangeToFiles()
		b := f.newBox()
		actions := []string{"link|$OUT/file|mine", "dial-own|unix|../../outside/socket"}
		refused := f.run(b, actions...)
		f.must(b.Reset())
		b.PretendWrites()
		pretended := f.run(b, actions...)
		for i, action := range actions {
			if pretended[i] == refused[i] {
				f.Errorf("%s: got %q both times", action, refused[i])
			}
		}
	})
}

func TestPretendedMoveKeepsAnAllowedFile(t *testing.T) {
	f := newFixture(t)
	f.config.Permit.Write = []string{f.outside + "/dir"}
	f.expectNoChangeToFiles()
	b := f.newSupervisedBox()
	b.PretendWrites()
	f.expectOutput(b, succeeds("rename|$OUT/dir/inner|$OUT/new"))
}
