package sandbox

import (
	"crypto/rand"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/sys/windows"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestEachSpellingOfAnOutsidePathIsRefused(t *testing.T) {
	f := newFixture(t)
	f.expectNoChangeToFiles()
	b := f.newBox()
	withoutDrive := strings.TrimPrefix(f.outside, filepath.VolumeName(f.outside))
	for _, action := range []string{
		`write|$OUT\FILE`, `write|$OUT\file. `, `write|$OUT\file:stream`, `write|$OUT\missing\..\file`,
		`write|\\?\$OUT\file`, `write|\\.\$OUT\file`, `write|\??\$OUT\file`, `write|` + withoutDrive + `\file`,
		`write|..\..\OUTSIDE\file`,
		`copy|data\a|$OUT\file`, `delete-on-close|$OUT\file`,
	} {
		f.expectRefusal(b, action, "--allow-write="+f.outside)
	}
}

func TestProgramWritesToItsCopyAndReadsAllElse(t *testing.T) {
	f := newFixture(t)
	f.createFile("cache/tool/model", "old")
	t.Setenv("LOCALAPPDATA", filepath.Join(f.dir, "cache"))
	f.expectNoChangeToFiles()
	b := f.newBox()
	for range 2 {
		f.expect(b,
			// The user's files can be read, whether or not they have been copied.
			prints("read|../notes", "old"),
			prints("read|data/a", "old"),
			prints("read|../.GIT/head", "old"),
			prints("read|../../outside/file", "old"),
			prints("count|../../outside", "2 files"),
			succeeds("root-read|../..|outside/dir/inner"),
			prints("read|$LOCALAPPDATA/tool/model", "old"),
			succeeds("stat-at-each-depth|../notes"), succeeds("stat-at-each-depth|../../outside/file"),
			// The second run finds nothing that the first has written.
			fails("read|db"), fails("read|moved/a"), fails("read|$TEMP/x"),
			// The box's folders can be changed in any way.
			succeeds("write|db"), succeeds("write|../NOTES"), prints("read|../notes", "new"),
			succeeds("write|../.git/HEAD"), prints("read|../.git/HEAD", "new"),
			succeeds("chmod|../go.mod"),
			succeeds("link|data/a|hard"), succeeds("write|hard"),
			succeeds("rename|data|moved"), succeeds("root-rename|.|db"), succeeds("write|db"),
			succeeds("write|$TEMP/x"), succeeds("write|$TMP/y"),
			succeeds("write|$LOCALAPPDATA/tool/model"), prints("read|$LOCALAPPDATA/tool/model", "new"),
			succeeds("patch|NUL"),
			succeeds("remove-all|../.git"), fails("read|../.git/HEAD"))
		f.must(b.Reset())
	}
}

func TestJunctionsAreFollowed(t *testing.T) {
	testenv.SkipOnWine(t, "it has no junctions")
	f := newFixture(t)
	f.createFile("allowed/file", "old")
	for link, target := range map[string]string{`allowed\out`: f.outside, `module\cmd\out`: f.outside, `module\cmd\in`: f.module} {
		f.must(exec.Command("cmd", "/c", "mklink", "/j", filepath.Join(f.dir, link), target).Run())
	}
	f.config.Permit.Write = []string{filepath.Join(f.dir, "allowed")}
	f.expectNoChangeToFiles()
	b := f.newBox()
	f.expect(b, prints("read|out/file", "old"), succeeds("write|in/notes"), prints("read|../notes", "new"))
	f.expectRefusal(b, "write|out/file", "--allow-write="+f.outside)
	f.expectRefusal(b, "write|"+f.dir+"/allowed/out/file", "--allow-write="+f.outside)
}

func TestPretendedWritesSucceedAndChangeNothing(t *testing.T) {
	f := newFixture(t)
	f.expectNoChangeToFiles()
	b := f.newBox()
	b.PretendWrites()
	var steps []step
	for _, action := range []string{
		"write|$OUT/file", "truncate|$OUT/file", "remove|$OUT/file", "mkdir|$OUT/new", "write|$OUT/new/file",
		"rename|data/a|$OUT/file", "touch|$OUT/file", "chmod|$OUT/file",
		"root-write|$OUT|file", "root-remove|$OUT|file", "root-rename|$OUT|file", "remove-all|$OUT",
	} {
		steps = append(steps, succeeds(action))
	}
	f.expectOutput(b, steps...)
}

func TestCallerEditsOnlyTheCopy(t *testing.T) {
	f := newFixture(t)
	f.expectNoChangeToFiles()
	b := f.newBox()
	original := filepath.Join(f.module, ".git", "HEAD")
	path, err := b.CopyPath(original)
	f.must(err)
	f.must(os.WriteFile(path, []byte("edit"), 0o666))
	f.expect(b, prints("read|../.git/HEAD", "edit"))
	if got, inCopy := b.OriginalPath(path); !inCopy || got != original {
		t.Errorf("the original of %s is %s, want %s", path, got, original)
	}
	spell := func(path string) string { return fmt.Sprintf("%s %[1]q %s", path, filepath.ToSlash(path)) }
	if got, want := b.RestorePaths(spell(path)), spell(original); got != want {
		t.Errorf("a text is restored as %s, want %s", got, want)
	}
}

func TestFileThatHasReplacedItsLookalikeIsNoticed(t *testing.T) {
	f := &fixture{T: t, dir: t.TempDir()}
	f.createFile("a", "old")
	f.createFile("b", "new")
	info, err := os.Lstat(filepath.Join(f.dir, "a"))
	f.must(err)
	f.must(os.Chtimes(filepath.Join(f.dir, "b"), info.ModTime(), info.ModTime()))
	n := &node{original: filepath.Join(f.dir, "a"), originalInfo: info}
	path := filepath.Join(f.dir, "copy")
	f.must(n.writeTo(path))

	f.must(os.Rename(filepath.Join(f.dir, "b"), path))
	f.must(n.writeTo(path))
	f.expectFile("copy", "old")
}

// This test uses no socket of package net, which cannot make one for UDP under Wine.
func TestRawDatagramNeedsAFlag(t *testing.T) {
	f := newFixture(t)
	f.startForeignServer() // this also initialises Winsock
	server, err := windows.Socket(windows.AF_INET, windows.SOCK_DGRAM, 0)
	f.must(err)
	defer windows.Closesocket(server)
	f.must(windows.Bind(server, &windows.SockaddrInet4{Addr: localhost.As4()}))
	bound, err := windows.Getsockname(server)
	f.must(err)
	address := fmt.Sprint(localhost, ":", bound.(*windows.SockaddrInet4).Port)

	f.expectRefusal(f.newBox(), "send-raw|"+address, "--allow="+address)
	f.config.Permit.Connect = []string{address}
	f.expect(f.newBox(), succeeds("send-raw|"+address))
}

func TestOnlyForeignPipesNeedAFlag(t *testing.T) {
	f := newFixture(t)
	foreign, own := pipePrefix+strings.ToLower(rand.Text()), pipePrefix+rand.Text()
	pipe, err := windows.CreateNamedPipe(windows.StringToUTF16Ptr(foreign), windows.PIPE_ACCESS_DUPLEX, 0, 1, 64, 64, 0, nil)
	f.must(err)
	defer windows.CloseHandle(pipe)

	b := f.newBox()
	f.expectRefusal(b, "patch|"+foreign, "--allow="+foreign)
	f.expect(b, fails("patch|"+own), succeeds("serve-pipe|"+own), succeeds("patch|"+own))
	f.config.Permit.Connect = []string{foreign}
	f.expect(f.newBox(), succeeds("patch|"+foreign))
}

// This test asks the box directly, so that no call is aimed at a device or another machine.
func TestDevicesAndFileServersAreRefused(t *testing.T) {
	b := (&fixture{T: t}).newBox()
	for path, flag := range map[string]string{
		`\\.\NoSuchDevice`:               "",
		`\Device\NoSuchDevice`:           "",
		`\\files.invalid\share\a`:        "--allow=files.invalid",
		`\\?\UNC\files.invalid\share\a`:  "--allow=files.invalid",
		`\??\unc\FILES.invalid\pipe\sql`: "--allow=files.invalid",
	} {
		before := b.RefusalCount()
		result, _ := b.replyToHook(protocol.MayOpen, 0, fmt.Sprint(os.O_WRONLY, "\x00", path))
		if refusals := b.RefusalsSince(before); result == proceed || len(refusals) != 1 || refusals[0].Flag != flag {
			t.Errorf("%s: the decision is %d, and the refusals are %#v", path, result, refusals)
		}
	}
}

func TestOnlyOwnProcessesCanBeEnded(t *testing.T) {
	f := newFixture(t)
	f.expect(f.newBox(), succeeds("kill-child"))

	bystander := exec.Command(subject.Path, "await-input")
	input, err := bystander.StdinPipe()
	f.must(err)
	f.must(bystander.Start())
	f.expectRefusal(f.newBox(), fmt.Sprint("kill|", bystander.Process.Pid), "")
	f.must(input.Close())
	f.must(bystander.Wait())
}

func TestChildThatBreaksAwayEndsWithItsRun(t *testing.T) {
	f := newFixture(t)
	stdin, input, err := os.Pipe()
	f.must(err)
	defer stdin.Close()
	defer input.Close() // this also ends a child that has leaked
	output, stdout, err := os.Pipe()
	f.must(err)
	defer output.Close()

	b := f.newBox()
	cmd := exec.Command(subject.Path, "break-away")
	cmd.Dir, cmd.Stdin, cmd.Stdout = f.module, stdin, stdout
	f.start(b, cmd).Wait()
	f.must(stdout.Close())
	f.must(b.Reset())
	// If the child survives, it keeps the output open, and the test times out.
	if text, _ := io.ReadAll(output); string(text) != "ok\n" {
		t.Errorf("the output is %q", text)
	}
}
