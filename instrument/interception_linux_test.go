package instrument_test

import (
	"archive/zip"
	"bytes"
	"debug/buildinfo"
	"debug/dwarf"
	"debug/elf"
	"flag"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/fstest"
	"time"

	"golang.org/x/tools/txtar"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

var long = flag.Bool("long", false, "also make the rarer kinds of build below an interception")

// A project is a copy of testdata/intercepted.txt.
type project struct {
	t   *testing.T
	dir string
	env []string // with no interception in it
}

func newProject(t *testing.T) *project {
	t.Helper()
	testenv.SkipIfShort(t)
	t.Parallel()
	archive, err := txtar.ParseFile("testdata/intercepted.txt")
	check(t, err)
	files, err := txtar.FS(archive)
	check(t, err)
	p := &project{t: t, dir: filepath.Join(paths.Resolve(t.TempDir()), "app")}
	check(t, os.CopyFS(p.dir, files))
	p.env = environ.Without(environ.Without(environ.Without(nil, "GOFLAGS"), "MAKEFLAGS"), "MAKELEVEL")
	return p
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// run runs a script in an environment, and returns its output. The script must succeed.
func (p *project) run(env []string, script string) string {
	p.t.Helper()
	cmd := exec.CommandContext(p.t.Context(), "sh", "-ec", script)
	cmd.Dir, cmd.Env = p.dir, env
	output, err := cmd.CombinedOutput()
	if err != nil {
		p.t.Fatalf("%s: %v\n%s", script, err, output)
	}
	return string(output)
}

// An outcome is all that the user learns from a script below an interception.
type outcome struct {
	output  string
	notices string // one line each, without those of progress
	left    string // relative to the project, with spaces between them
}

// intercept runs a script below an interception.
func (p *project) intercept(script string, scope ...string) outcome {
	p.t.Helper()
	var mu sync.Mutex
	var notices []string
	options := instrument.Options{Dir: p.dir, Env: p.env, Scope: scope}
	i, err := instrument.InterceptBuilds(p.t.Context(), options, func(n instrument.Notice) {
		mu.Lock()
		defer mu.Unlock()
		if !strings.HasPrefix(n.Text, "building with probes") {
			notices = append(notices, n.Text)
		}
	})
	check(p.t, err)
	closeOnce := sync.OnceFunc(i.Close)
	defer closeOnce()
	output := p.run(i.Environ(p.env), script)
	left := i.Left()
	for j := range left {
		left[j], _ = filepath.Rel(p.dir, left[j])
	}
	closeOnce()
	return outcome{output, strings.Join(notices, "\n"), strings.Join(left, " ")}
}

// expect compares an outcome with one whose output and notices are regular expressions. No notices stand for none.
func (p *project) expect(got, want outcome) {
	p.t.Helper()
	if !regexp.MustCompile("(?s)" + want.output).MatchString(got.output) {
		p.t.Errorf("the output does not match %#q:\n%s", want.output, got.output)
	}
	if !regexp.MustCompile("^" + want.notices + "$").MatchString(got.notices) {
		p.t.Errorf("the notices do not match %#q:\n%s", want.notices, got.notices)
	}
	if got.left != want.left {
		p.t.Errorf("the binaries left are %q, want %q", got.left, want.left)
	}
}

func TestAProcessThatOutlivesAnInterceptionKeepsTheUsersSettings(t *testing.T) {
	for _, variable := range []string{"GOFLAGS=", "GOFLAGS=-mod=mod"} {
		t.Run(variable, func(t *testing.T) {
			p := newProject(t)
			p.env = environ.With(p.env, variable, "GOENV="+filepath.Join(t.TempDir(), "env"))
			p.run(p.env, "go env -w GOPRIVATE=example.com/secret")
			i, err := instrument.InterceptBuilds(t.Context(), instrument.Options{Dir: p.dir, Env: p.env}, func(instrument.Notice) {})
			check(t, err)
			survivor := exec.CommandContext(t.Context(), "sh", "-ec", "echo; read line; go env GOPRIVATE; go build unicode/utf8")
			survivor.Dir, survivor.Env = p.dir, i.Environ(p.env)
			folder, found := strings.CutSuffix(filepath.SplitList(environ.Get(survivor.Env, "PATH"))[0], "/go/bin")
			if !found || !strings.HasPrefix(filepath.Base(folder), "rts-builds-") {
				t.Fatalf("the PATH starts in %s, which is not the wrapper's folder", folder)
			}
			defer os.RemoveAll(folder)
			input, err := survivor.StdinPipe()
			check(t, err)
			output, err := survivor.StdoutPipe()
			check(t, err)
			survivor.Stderr = survivor.Stdout
			check(t, survivor.Start())
			_, err = output.Read(make([]byte, 1))
			check(t, err)

			i.Close()
			_, err = io.WriteString(input, "\n")
			check(t, err)
			got, _ := io.ReadAll(output)
			if err := survivor.Wait(); err != nil || string(got) != "example.com/secret\n" {
				t.Errorf("the process prints %q, and ends with %v", got, err)
			}
		})
	}
}

// compilerFlags returns the flags that the debug information of a binary has for a package.
func (p *project) compilerFlags(binary, pkg string) string {
	p.t.Helper()
	file, err := elf.Open(filepath.Join(p.dir, binary))
	check(p.t, err)
	defer file.Close()
	data, err := file.DWARF()
	check(p.t, err)
	for units := data.Reader(); ; units.SkipChildren() {
		unit, err := units.Next()
		check(p.t, err)
		if unit == nil {
			p.t.Fatalf("%s has no debug information for %s", binary, pkg)
		}
		if unit.Val(dwarf.AttrName) == pkg {
			_, flags, _ := strings.Cut(unit.Val(dwarf.AttrProducer).(string), ";")
			return flags + " "
		}
	}
}

func TestMakeKeepsItsFlagsAndGetsItsPlainBinaryBack(t *testing.T) {
	p := newProject(t)
	p.expect(p.intercept("make -s; bin/app; cp bin/app shipped"), outcome{
		output: "^app probed v1 beta deluxe\n$",
		left:   "bin/app shipped",
	})
	if flags := p.compilerFlags("bin/app", "main"); !strings.Contains(flags, " -N") || !strings.Contains(flags, " -l ") {
		t.Errorf("the package main is compiled with%s", flags)
	}
	info, err := buildinfo.ReadFile(filepath.Join(p.dir, "bin/app"))
	check(t, err)
	if !slices.Contains(info.Settings, debug.BuildSetting{Key: "-gcflags", Value: "./...=-N -l"}) {
		t.Errorf("the build information lacks the Makefile's -gcflags:\n%s", info)
	}

	if got := p.run(p.env, "make -s; bin/app; rm shipped"); got != "app plain v1 beta deluxe\n" {
		t.Errorf("after a plain make, the program prints %q", got)
	}
	p.expect(p.intercept("make -s; bin/app"), outcome{
		output:  "^app plain",
		notices: "not rebuilt, and so without probes: bin/app; .* make -B",
	})
}

func TestAPlainServerIsNamedWhileItRuns(t *testing.T) {
	p := newProject(t)
	p.run(p.env, "make -s")
	notices := make(chan instrument.Notice, 1)
	i, err := instrument.InterceptBuilds(t.Context(), instrument.Options{Dir: p.dir, Env: p.env}, func(n instrument.Notice) { notices <- n })
	check(t, err)
	defer i.Close()
	server := exec.Command(filepath.Join(p.dir, "bin/app"), "cat")
	server.Env = i.Environ(p.env)
	input, err := server.StdinPipe()
	check(t, err)
	check(t, server.Start())
	select {
	case n := <-notices:
		if !n.Warning || !strings.Contains(n.Text, "without probes: bin/app;") {
			t.Errorf("got %+v", n)
		}
	case <-time.After(3 * time.Minute):
		t.Error("the server has not been named")
	}
	check(t, input.Close())
	check(t, server.Wait())
}

func TestTheGoCommandAnswersAsBefore(t *testing.T) {
	p := newProject(t)
	p.env = environ.With(p.env, "GOENV="+filepath.Join(t.TempDir(), "env"))
	p.run(p.env, "go env -w GOFLAGS=-tags=deluxe")
	const script = `go env GOFLAGS GOENV GOROOT; go version; go list -f '{{.GoFiles}}'
		ls "$(dirname "$(command -v go)")/../src/fmt/print.go" | wc -l
		echo 'var _ int = ""' >>deluxe.go; go build -o /dev/null || echo $?; sed -i '$d' deluxe.go
		go frobnicate || echo $?; go build -frobnicate || echo $?; go -C nowhere build || echo $?`
	want := p.run(p.env, script)
	if got := p.intercept(script); got.output != want {
		t.Errorf("got:\n%s\nwant:\n%s", got.output, want)
	}
}

func TestAMachineWithNoGoGetsNoWrapper(t *testing.T) {
	env := []string{"PATH=" + t.TempDir()}
	i, err := instrument.InterceptBuilds(t.Context(), instrument.Options{Dir: t.TempDir(), Env: env}, nil)
	check(t, err)
	defer i.Close()
	if got := i.Environ(env); !slices.Equal(got, env) || i.Left() != nil {
		t.Errorf("the environment is %q, and %q are left", got, i.Left())
	}
}

func TestBuildsBelowAnInterception(t *testing.T) {
	const realGo = `"$(go env GOROOT)/bin/go"`
	for _, test := range []struct {
		name, script string
		scope        []string
		want         outcome
		long         bool
	}{{
		name:   "tests run again, with their own flags",
		script: "for i in 1 2; do go test ./self -fruit kiwi -v -run Kind -vet=off; done",
		want:   outcome{output: `^[^(]*test probed kiwi\n--- PASS: TestKind \(.*test probed kiwi\n.*\ds\n$`},
	}, {
		name:   "a tool stays plain, and its builds get probes",
		script: "go run example.com/tool go -C cmd build -o ../out/ ./worker; out/worker",
		want: outcome{
			output:  "^tool plain\nworker probed\n$",
			notices: "go run example.com/tool gets no probes: it is not from your modules; .* --scope example.com/tool",
			left:    "out/worker",
		},
	}, {
		name:   "an absolute path",
		script: realGo + " build -ldflags '-s -w -X main.version=v2' -tags deluxe; ./app",
		want:   outcome{output: "^app probed v2 deluxe\n$", left: "app"},
	}, {
		name:   "a build for another machine",
		script: "GOOS=js GOARCH=wasm go build unsafe",
		want:   outcome{output: "^$", notices: "go build unsafe gets no probes: it builds for js/wasm"},
	}, {
		name: "go run passes on the input and the exit code", long: true,
		script: "echo kiwi | go run . sh -c 'cat; exit 3' || echo $?",
		want:   outcome{output: "^app probed dev basic\nkiwi\nexit status 3\n1\n$"},
	}, {
		name: "go run of files, with the user's -exec", long: true,
		script: "go run -exec 'env FRUIT=fig' main.go deluxe.go sh -c 'echo $FRUIT'",
		want:   outcome{output: "^app probed dev deluxe\nfig\n$"},
	}, {
		name: "several programs", long: true,
		script: "go build ./...; go build -o ../out/ ./...; GOBIN=$PWD/../gobin go install ./cmd/worker; ../gobin/worker",
		want:   outcome{output: "^worker probed\n$", left: "../gobin/worker ../out/app ../out/worker"},
	}, {
		name: "go test with vet, coverage and -c", long: true,
		script: "go test -v -coverprofile=c.out ./self; grep -c self.go c.out; go test -c ./self; ./self.test -test.v",
		want:   outcome{output: `test probed.*coverage: 80.0%.*\n3\n.*test probed`, left: "self.test"},
	}, {
		name: "the race detector", long: true,
		script: "go test -race -v -vet=off ./self",
		want:   outcome{output: "test probed"},
	}, {
		name: "flags for all packages, and -trimpath", long: true,
		script: "go run -trimpath -gcflags 'all=-N -l' ./cmd/worker",
		want:   outcome{output: "^worker probed\n$"},
	}, {
		name: "an overlay and a toolexec", long: true,
		script: `sed s/basic/laid/ main.go >../other.go; echo '{"Replace":{"main.go":"../other.go"}}' >../o.json
			printf '#!/bin/sh\nbasename $1 >>%s/tools\nexec "$@"' "$PWD" >../spy; chmod +x ../spy
			go run -overlay ../o.json -toolexec "$PWD/../spy" .; sort -u tools; rm tools
			GOFLAGS="-toolexec=$PWD/../spy" go run .; sort -u tools`,
		want: outcome{output: "^app probed dev laid\n.*compile\nlink\napp probed dev basic\n.*compile\nlink\n$"},
	}, {
		name: "a workspace", long: true,
		script: "rm -r vendor; go mod edit -droptool example.com/tool -droprequire example.com/tool; cd ..; go work init app; go run ./app",
		want:   outcome{output: "^app probed"},
	}, {
		name: "a library", long: true,
		script: "go build -buildmode=archive ./self",
		want:   outcome{output: "^$", notices: "go build ./self gets no probes: the build mode archive makes a library.*"},
	}, {
		name: "go generate and go tool", long: true,
		script: "go generate ./cmd/worker; go tool tool go run .",
		want:   outcome{output: "^worker probed\ntool plain\napp probed dev basic\n$"},
	}, {
		name: "tests by an absolute path", long: true,
		script: "for i in 1 2; do " + realGo + " test -v -cover -vet=off ./self -fruit kiwi; done",
		want:   outcome{output: `test probed kiwi.*\ds\tcoverage: 80.0%.*test probed kiwi.*\ds\tcoverage: 80.0%`},
	}, {
		name: "a new setting, and a PATH of the script's own", long: true,
		script: "go env -w GOFLAGS=-tags=deluxe; PATH=$(go env GOROOT)/bin:/usr/bin:/bin; go run .",
		want:   outcome{output: "^app probed dev deluxe\n$"},
	}, {
		name: "a caller that passes on no PATH", long: true,
		script: `env -i HOME="$HOME" GOCACHE="$(go env GOCACHE)" CGO_ENABLED=1 "$(command -v go)" build ./cmd/worker; ./worker`,
		want:   outcome{output: "^worker probed\n$", left: "worker"},
	}, {
		name: "a plain build replaces a probed binary", long: true,
		script: "go build; " + realGo + " build ./cmd/worker; ./app; ./worker\n" +
			"for p in . ./cmd/worker; do GOFLAGS=-mod=vendor " + realGo + " build $p; done; ./app; ./worker; rm app worker",
		want: outcome{output: "^app probed dev basic\nworker probed\napp plain dev basic\nworker plain\n$", notices: "(?s).*"},
	}, {
		name: "a build that nothing reaches", long: true,
		script: "GOFLAGS=-tags=deluxe " + realGo + " build",
		want:   outcome{notices: "app has no probes: .*"},
	}, {
		name: "the scope names a tool", long: true,
		script: "go run example.com/tool",
		scope:  []string{"example.com/tool", "example.com/nothing"},
		want:   outcome{output: "^tool probed\n$", notices: "--scope example.com/nothing has matched no package of any build"},
	}, {
		name: "a package whose probes do not compile", long: true,
		script: `printf '#!/bin/sh\ncase "$*" in *probed*_self.go*) echo refused; exit 1; esac\nexec "$@"' >../picky
			chmod +x ../picky; go run -toolexec "$PWD/../picky" ./cmd/worker`,
		want: outcome{notices: "package example.com/app/self has no probes: they do not compile: refused"},
	}} {
		t.Run(test.name, func(t *testing.T) {
			if test.long && !*long {
				t.Skip("it needs -long")
			}
			p := newProject(t)
			if strings.Contains(test.script, "env -w") {
				p.env = environ.With(p.env, "GOENV="+filepath.Join(t.TempDir(), "env"))
			}
			p.expect(p.intercept(test.script, test.scope...), test.want)
		})
	}
}

func TestGoRunKeepsTheDebugInformation(t *testing.T) {
	p := newProject(t)
	p.intercept(`go run . sh -c 'cp /proc/$PPID/exe copy'`)
	if flags := p.compilerFlags("copy", "main"); !strings.Contains(flags, " -N ") {
		t.Errorf("the package main is compiled with%s", flags)
	}
}

func TestAVersionIsAToolUnlessTheScopeNamesIt(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	p := newProject(t)
	const goMod = "module example.com/tool\n\ngo 1.25\n"
	source, err := os.ReadFile(filepath.Join(p.dir, "vendor/example.com/tool/main.go"))
	check(t, err)
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	for name, contents := range map[string][]byte{"go.mod": []byte(goMod), "main.go": source} {
		file, err := w.Create("example.com/tool@v1.0.0/" + name)
		check(t, err)
		_, err = file.Write(contents)
		check(t, err)
	}
	check(t, w.Close())
	proxy := t.TempDir()
	check(t, os.CopyFS(filepath.Join(proxy, "example.com/tool/@v"), fstest.MapFS{
		"list":        {Data: []byte("v1.0.0\n")},
		"v1.0.0.info": {Data: []byte(`{"Version":"v1.0.0"}`)},
		"v1.0.0.mod":  {Data: []byte(goMod)},
		"v1.0.0.zip":  {Data: archive.Bytes()},
	}))
	p.env = environ.With(p.env, "GOPROXY=file://"+proxy, "GOSUMDB=off", "GOFLAGS=-modcacherw",
		"GOMODCACHE="+t.TempDir(), "GOBIN="+filepath.Join(p.dir, "../gobin"))
	const script = "go install example.com/tool@v1.0.0; $GOBIN/tool"
	p.expect(p.intercept(script), outcome{output: "tool plain\n$", notices: "go install example.com/tool@v1.0.0 gets no probes: .*"})
	p.expect(p.intercept(script, "example.com/tool"), outcome{output: "^tool probed\n$", left: "../gobin/tool"})
}

func TestRtsearchBuildsAsUsualBelowAnInterception(t *testing.T) {
	if !*long {
		t.Skip("it needs -long")
	}
	p := newProject(t)
	i, err := instrument.InterceptBuilds(t.Context(), instrument.Options{Dir: p.dir, Env: p.env}, func(instrument.Notice) {})
	check(t, err)
	defer i.Close()
	binary, err := instrument.Build(t.Context(), "./cmd/worker", instrument.Options{Dir: p.dir, Env: i.Environ(p.env)})
	check(t, err)
	defer binary.Close()
	if probed, _ := binary.Table.Count(); probed == 0 || len(binary.Table.Warnings()) > 0 || i.Left() != nil {
		t.Errorf("%d sites have probes, with the warnings %q, and %q are left", probed, binary.Table.Warnings(), i.Left())
	}
}
