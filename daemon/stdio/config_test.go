package stdio

import (
	"encoding/json"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/internal/environ"
)

func resolveText(t *testing.T, command, configuration string) (*target, error) {
	config, err := parseConfig(command, json.RawMessage(configuration))
	if err != nil {
		return nil, err
	}
	return config.resolve(t.Context())
}

func mustResolve(t *testing.T, configuration string) *target {
	t.Helper()
	resolved, err := resolveText(t, "launch", configuration)
	if err != nil {
		t.Fatalf("%s: %v", configuration, err)
	}
	return resolved
}

func TestRefusalsNameTheirField(t *testing.T) {
	for configuration, want := range map[string]string{
		`{"args":"-v"}`:                         `"args" has a string where a list is expected`,
		`{"args":["-n",1]}`:                     `"args" has a number where a string is expected`,
		`{"program":7}`:                         `"program" has a number where a string or a list of strings is expected`,
		`{"buildFlags":{}}`:                     `"buildFlags" has an object where a string or a list of strings is expected`,
		`{"env":{"PORT":80}}`:                   `"env" has a number where an object such as`,
		`{"processId":1.5}`:                     `"processId" has the number 1.5 where a whole number is expected`,
		`{"stopOnEntry":"yes"}`:                 `"stopOnEntry" has a string where true or false is expected`,
		`{"query":"plum"}`:                      `"query" has a string where an object is expected`,
		`{"query":{"text":true}}`:               `"query.text" has a boolean where a string is expected`,
		`{"query":{"text":"a","regex":true}}`:   `in "query": unknown field "regex"`,
		`[]`:                                    `there is a list where an object is expected`,
		`{"mode":"core"}`:                       `"mode" is "core"`,
		`{"mode":"exec"}`:                       `"program" must name one binary`,
		`{"mode":"debug","test":true}`:          `contradicts "test"`,
		`{"request":"attach","mode":"remote"}`:  `"mode" is "remote"`,
		`{"request":"attach","waitFor":"shop"}`: `"waitFor" is not supported`,
		`{"stdinFrom":"in.txt"}`:                `"stdinFrom" is not supported`,
		`{"buildFlags":"-o bin"}`:               `in "buildFlags": -o is not a flag`,
		`{"buildFlags":"-tags 'a"}`:             `in "buildFlags": a ' is not closed`,
		`{"buildFlags":"-race ./cmd"}`:          `in "buildFlags": "./cmd" is not a flag`,
		`{"envFile":"missing.env"}`:             `in "envFile": open missing.env`,
		`{"cwd":"missing"}`:                     `in "cwd":`,
	} {
		_, err := resolveText(t, "launch", configuration)
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s gives %v, want %s", configuration, err, want)
		}
	}
}

func TestFieldsWithNoEffectAreNamed(t *testing.T) {
	for configuration, want := range map[string]string{
		`{"type":"go","name":"a","__id":1,"outputMode":"remote","showLog":false,"buildFlags":"","env":[],"noDebug":true}`: ``,
		`{"agrs":["a"],"showRegisters":true}`:       `ignoring "agrs", "showRegisters" in the configuration: rtsearch has no such setting`,
		`{"request":"attach","args":["a"]}`:         `ignoring "args" in the configuration: the program is running already`,
		`{"mode":"exec","program":"a","race":true}`: `ignoring "race" in the configuration: the binary has been built already`,
	} {
		config, err := parseConfig("launch", json.RawMessage(configuration))
		if err != nil {
			t.Fatal(err)
		}
		if got := strings.Join(config.warnings(), "\n"); got != want {
			t.Errorf("%s gives %q, want %q", configuration, got, want)
		}
	}
}

func TestModes(t *testing.T) {
	for _, configuration := range []string{`{"mode":"test","program":"lib/a.go"}`, `{"mode":"auto","program":"lib/a_test.go"}`} {
		if got := mustResolve(t, configuration); !got.Options.Test || !slices.Equal(got.Packages, []string{"./lib"}) {
			t.Errorf("%s gives %+v", configuration, got)
		}
	}
	if got := mustResolve(t, `{"mode":"exec","program":"shop"}`); got.Exec != "shop" || got.Packages != nil {
		t.Errorf("the mode exec gives %+v", got)
	}
	if got := mustResolve(t, `{"exec":"shop.test","test":true}`); !got.Options.Test {
		t.Errorf("a binary of tests gives %+v", got)
	}
}

func TestBuildFlags(t *testing.T) {
	t.Setenv("GOFLAGS", "-buildvcs=false")
	for _, flags := range []string{
		`"-tags a,b -ldflags=\"-X 'main.v=1 2'\" -race -gcflags='all=-N -l' -trimpath"`,
		`["-tags=a,b", "", "-ldflags", "-X 'main.v=1 2'", "--race", "-gcflags=all=-N -l", "-trimpath"]`,
	} {
		got := mustResolve(t, `{"buildFlags":`+flags+`}`)
		if o := got.Options; o.Tags != "a,b" || o.LDFlags != "-X 'main.v=1 2'" || !o.Race {
			t.Errorf("%s gives %+v", flags, o)
		}
		forBuild, forProgram := environ.Get(got.Options.Env, "GOFLAGS"), environ.Get(got.Env, "GOFLAGS")
		if forBuild != "-buildvcs=false '-gcflags=all=-N -l' '-trimpath=true'" || forProgram != "-buildvcs=false" {
			t.Errorf("with %s, GOFLAGS is %s for the build, and %s for the program", flags, forBuild, forProgram)
		}
	}
}

func TestEnvironment(t *testing.T) {
	t.Chdir(t.TempDir())
	t.Setenv("INHERITED", "old")
	t.Setenv("REMOVED", "old")
	text := "# note\r\nexport A = 'x # y'\r\nB=\"${A}\\n${INHERITED} \\${A}\"\nC=file\n"
	if err := os.WriteFile(".env", []byte(text), 0o666); err != nil {
		t.Fatal(err)
	}
	env := mustResolve(t, `{"envFile":".env","env":{"C":"env","REMOVED":null}}`).Env
	for name, want := range map[string]string{"A": "x # y", "B": "x # y\nold ${A}", "C": "env", "REMOVED": ""} {
		if got := environ.Get(env, name); got != want {
			t.Errorf("%s is %q, want %q", name, got, want)
		}
	}
}

func TestDlvCwdIsTheFolderOfTheBuild(t *testing.T) {
	t.Chdir(t.TempDir())
	if err := os.MkdirAll("module/data", 0o777); err != nil {
		t.Fatal(err)
	}
	got := mustResolve(t, `{"dlvCwd":"module","cwd":"data"}`)
	if filepath.Base(got.Options.Dir) != "module" || got.Dir != filepath.Join(got.Options.Dir, "data") {
		t.Errorf("the build is in %s, and the run in %s", got.Options.Dir, got.Dir)
	}
}
