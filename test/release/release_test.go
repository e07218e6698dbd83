//go:build linux

// Package release makes a release from a copy of the working tree, and uses each of its files as a newcomer would:
// outside the checkout, with an empty home folder and no other rtsearch. It publishes nothing.
//
//	scripts/with-release-tools go test -timeout=1h ./test/release -long
package release

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"
)

var long = flag.Bool("long", false, "make a release, which compiles rtsearch for six platforms")

const (
	version = "0.42.0" // of the release that the test makes
	origin  = "https://github.com/rtsearch/rtsearch"
)

// A release is a tagged repository, in which goreleaser has run.
type release struct{ repository string }

// file returns the path of one of the release's files. The format has a %s for the version.
func (r release) file(format string) string {
	return filepath.Join(r.repository, "dist", fmt.Sprintf(format, version))
}

func TestRelease(t *testing.T) {
	if !*long {
		t.Skip("the test needs -long")
	}
	r := release{repository: tagWorkingTree(t)}
	maintainer := shell{T: t, dir: r.repository, env: os.Environ()}
	maintainer.run("goreleaser", "release", "--skip=publish")

	t.Run("checksums", r.testChecksums)
	t.Run("platforms", r.testPlatforms)
	t.Run("archive", r.testArchive)
	t.Run("deb", r.testDeb)
	t.Run("rpm", r.testRPM)
	t.Run("go install", r.testGoInstall)
	t.Run("vsix", r.testVSIX)
}

// tagWorkingTree returns a new repository with one tagged commit, which has the files of the working tree.
func tagWorkingTree(t *testing.T) string {
	here := shell{T: t, dir: filepath.Join("..", ".."), env: os.Environ()}
	clone := shell{T: t, dir: t.TempDir(), env: append(os.Environ(), "GIT_CONFIG_GLOBAL="+os.DevNull)}
	clone.run("git", "init", "--quiet")
	here.env = slices.Concat(clone.env, []string{"GIT_DIR=" + filepath.Join(clone.dir, ".git"), "GIT_WORK_TREE=."})
	here.run("git", "add", "--all")
	clone.run("git", "-c", "user.name=Test", "-c", "user.email=test@example.com", "commit", "--quiet", "--message=Release")
	clone.run("git", "reset", "--quiet", "--hard")
	clone.run("git", "tag", "v"+version)
	clone.run("git", "remote", "add", "origin", origin)
	return clone.dir
}

func (r release) testChecksums(t *testing.T) {
	s := shell{T: t, dir: filepath.Join(r.repository, "dist")}
	checked := s.run("sha256sum", "--check", "checksums.txt")
	for extension, want := range map[string]int{".tar.gz": 4, ".zip": 2, ".deb": 2, ".rpm": 2, ".vsix": 6} {
		if got := strings.Count(checked, extension+": OK"); got != want {
			t.Errorf("%d files of the kind %s have a checksum, want %d:\n%s", got, extension, want, checked)
		}
	}
}

// testPlatforms checks that each archive and each extension has the executable of its own platform, and the notices for it.
func (r release) testPlatforms(t *testing.T) {
	for _, p := range []struct{ goos, goarch, target string }{
		{"linux", "amd64", "linux-x64"}, {"linux", "arm64", "linux-arm64"},
		{"darwin", "amd64", "darwin-x64"}, {"darwin", "arm64", "darwin-arm64"},
		{"windows", "amd64", "win32-x64"}, {"windows", "arm64", "win32-arm64"},
	} {
		s := shell{T: t, dir: t.TempDir()}
		name, executable := r.file("rtsearch_%s_"+p.goos+"_"+p.goarch), "rtsearch"
		if p.goos == "windows" {
			executable += ".exe"
			s.run("unzip", "-q", name+".zip")
		} else {
			s.run("tar", "-xf", name+".tar.gz")
		}
		s.run("unzip", "-q", name+".vsix")
		s.expect(`Version="`+version+`" .*TargetPlatform="`+p.target+`"`, "cat", "extension.vsixmanifest")
		for _, folder := range []string{filepath.Base(name), "extension/bin"} {
			built := s.expect(`GOARCH=`+p.goarch+`\s[^$]*GOOS=`+p.goos, "go", "version", "-m", filepath.Join(folder, executable))
			checkNotices(t, s.run("cat", filepath.Join(folder, "NOTICES.txt")), built)
		}
	}
}

// checkNotices checks that the notices name Go, and each module in the output of "go version -m".
func checkNotices(t *testing.T, notices, built string) {
	t.Helper()
	headings := []string{"Go: LICENSE"}
	for line := range strings.Lines(built) {
		if fields := strings.Fields(line); fields[0] == "dep" {
			headings = append(headings, fields[1]+" "+fields[2]+": ")
		}
	}
	for _, heading := range headings {
		if !strings.Contains(notices, "\n"+heading) {
			t.Errorf("the notices lack %q", heading)
		}
	}
}

func (r release) testArchive(t *testing.T) {
	user := newUser(t)
	name := r.file("rtsearch_%s_linux_" + runtime.GOARCH)
	user.run("tar", "-xf", name+".tar.gz")
	folder := filepath.Join(user.dir, filepath.Base(name))
	user.run("ls", folder+"/LICENSE", folder+"/completions/_rtsearch", folder+"/completions/rtsearch.fish", folder+"/completions/rtsearch.ps1")
	user = user.withPath(folder)
	user.search()
	user.readManual(folder + "/man/rtsearch.1.gz")
	user.complete(folder + "/completions/rtsearch.bash")
}

func (r release) testDeb(t *testing.T) {
	user := newUser(t)
	deb := r.file("rtsearch_%s_linux_" + runtime.GOARCH + ".deb")
	user.expect(`^`+version+`\n$`, "dpkg-deb", "--field", deb, "Version")
	user.run("dpkg-deb", "--extract", deb, "root")
	usr := filepath.Join(user.dir, "root", "usr")
	user.run("ls", usr+"/share/doc/rtsearch/copyright", usr+"/share/doc/rtsearch/NOTICES.txt", usr+"/share/zsh/vendor-completions/_rtsearch")
	user = user.withPath(usr + "/bin")
	user.search()
	user.readManual(usr + "/share/man/man1/rtsearch.1.gz")
	user.complete(usr + "/share/bash-completion/completions/rtsearch")
}

func (r release) testRPM(t *testing.T) {
	user := newUser(t)
	rpm := r.file("rtsearch_%s_linux_amd64.rpm")
	user.expect(`^rtsearch `+version+` x86_64$`, "rpm", "--query", "--queryformat=%{NAME} %{VERSION} %{ARCH}", "--package", rpm)
	user.expect(`(?s)-rwxr-xr-x [^\n]* /usr/bin/rtsearch\n.*/completions/rtsearch\n.*/LICENSE\n.*/NOTICES.txt\n.*/rtsearch.1.gz\n.*/_rtsearch\n`,
		"rpm", "--query", "--list", "--verbose", "--package", rpm)
}

// testGoInstall has git fetch the module's own URL from the tagged repository. The go command then makes
// a module of it by the rules that hold for a published one, which leave out some files and refuse others.
func (r release) testGoInstall(t *testing.T) {
	user := newUser(t)
	user.run("git", "config", "--global", "url.file://"+r.repository+".insteadOf", origin)

	// The module goes into a cache of its own, which takes the dependencies from this machine's.
	installer := user
	downloads := filepath.Join(strings.TrimSpace(user.run("go", "env", "GOMODCACHE")), "cache", "download")
	installer.env = append(user.env, "GOMODCACHE="+filepath.Join(user.dir, "modules"), "GOFLAGS=-modcacherw",
		"GOPRIVATE=github.com/rtsearch", "GOPROXY=file://"+downloads, "GOSUMDB=off")
	installer.run("go", "install", "github.com/rtsearch/rtsearch/cmd/rtsearch@latest")
	user.withPath(filepath.Join(user.dir, "go", "bin")).search()
}

// testVSIX runs the extension's own test of a first search and answer, which installs it into code-server.
func (r release) testVSIX(t *testing.T) {
	user := newUser(t)
	// VS Code takes its PATH from a login shell, and /etc/profile may reset that.
	user.run("sh", "-c", `echo "PATH='$PATH'" >.profile`)
	user.env = append(user.env, "SHELL=/bin/bash", "CI=true", "RTSEARCH_VSIX="+r.file("rtsearch_%s_linux_"+runtime.GOARCH+".vsix"))
	user.dir = filepath.Join("..", "..", "ide-plugin") // scripts/test has installed code-server there.
	user.expect(`(?m)^ok \d+ - a search and an answer, with nothing installed`,
		"node", "--test", "--test-reporter=tap", "--test-name-pattern=nothing installed", "test/long/executable.test.mjs")
}
