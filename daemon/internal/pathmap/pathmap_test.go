package pathmap

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
)

// files is a repository with two modules, beside a file that is not in it.
var files = map[string]string{
	"secret.txt":                      "password\n",
	"repo/.git/config":                "token\n",
	"repo/lib/go.mod":                 "module lib\n",
	"repo/lib/lib.go":                 "package lib\n",
	"repo/shop/.env":                  "KEY=1\n",
	"repo/shop/go.mod":                "module shop\n",
	"repo/shop/main.go":               "package shop\n",
	"repo/shop/cmd/serve/main.go":     "package main\n\tvar s = greet()\n",
	"repo/shop/store/store.go":        "package store\nvar é, s = 1, f()\n",
	"repo/shop/web/page.html":         "<p>Hello</p>\n",
	"repo/shop/config.yaml":           "name: shop\n",
	"repo/shop/vendor/x.org/v/v.go":   "package v\n",
	"goroot/src/fmt/print.go":         "package fmt\n",
	"modcache/x.org/!big@v1.2.0/b.go": "package big\n",
}

// A fixture is a copy of files, with a mapper for the module shop.
type fixture struct {
	*testing.T
	*Mapper
	top string
}

func newFixture(t *testing.T, dir string, rules ...Rule) fixture {
	top := paths.Resolve(t.TempDir())
	for name, text := range files {
		file := filepath.Join(top, name)
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(file, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	for link, target := range map[string]string{"repo/shop/leak.go": "secret.txt", "link": "repo"} {
		if err := os.Symlink(filepath.Join(top, target), filepath.Join(top, link)); err != nil {
			t.Skip(err)
		}
	}
	m, err := New(filepath.Join(top, dir), rules)
	if err != nil {
		t.Fatal(err)
	}
	m.toolchain.local = func() site.Toolchain {
		return site.Toolchain{GOVERSION: "go1.26.1", GOROOT: filepath.Join(top, "goroot"), GOMODCACHE: filepath.Join(top, "modcache")}
	}
	return fixture{t, m, top}
}

// build returns a build for which each module was in a remote folder.
func build(shop, lib string) *Build {
	pkg := func(root, module, name string) Package {
		file := path.Join(root, name)
		sum := sha256.Sum256([]byte(files[path.Join("repo", module, name)]))
		return Package{Main: strings.HasPrefix(name, "cmd"), Dir: path.Dir(file), Sums: map[string]string{file: fmt.Sprintf("%x", sum)}}
	}
	return &Build{
		Toolchain: site.Toolchain{GOVERSION: "go1.26.1", GOROOT: "/usr/local/go", GOMODCACHE: "/cache"},
		Packages:  []Package{pkg(shop, "shop", "cmd/serve/main.go"), pkg(shop, "shop", "store/store.go"), pkg(lib, "lib", "lib.go")},
	}
}

// check passes a message through a rewrite. In the texts, "~" stands for the fixture's folder.
func (f fixture) check(rewrite func(any), message, want string) {
	f.Helper()
	encode := func(text string, rewrite func(any)) string {
		decoded, err := Decode([]byte(strings.ReplaceAll(text, "~", f.top)))
		if err != nil {
			f.Fatal(err)
		}
		rewrite(decoded)
		encoded, _ := json.Marshal(decoded)
		return strings.ReplaceAll(string(encoded), f.top, "~")
	}
	if got, want := encode(message, rewrite), encode(want, func(any) {}); got != want {
		f.Errorf("%s\n becomes %s\n    want %s", message, got, want)
	}
}

// checkBothWays checks that a remote and a local path stand for each other, in the API and in DAP.
func (f fixture) checkBothWays(remote, local string) {
	f.Helper()
	const format = `{"pause":{"file":%q},"source":{"path":%[1]q}}`
	f.check(f.ToRemote, fmt.Sprintf(format, local), fmt.Sprintf(format, remote))
	f.check(f.ToLocal, fmt.Sprintf(format, remote), fmt.Sprintf(format, local))
}

func TestSourceIsFoundWhereverItWasBuilt(t *testing.T) {
	for _, test := range []struct{ name, dir, shop, lib string }{
		{"the repository in /src", "repo/shop", "/src/shop", "/src/lib"},
		{"each module on its own", "repo/shop/store", "/app", "/deps/lib"},
		{"the root", "repo/shop", "/", "/lib"},
		{"asked from the top of the repository", "repo", "/app", "/lib"},
		{"asked through a link", "link/shop", "/app", "/lib"},
		{"built in the checkout", "repo/shop", "~/repo/shop", "~/repo/lib"},
	} {
		t.Run(test.name, func(t *testing.T) {
			f := newFixture(t, test.dir)
			f.Learn(build(strings.ReplaceAll(test.shop, "~", f.top), strings.ReplaceAll(test.lib, "~", f.top)))
			repo, _, _ := strings.Cut(test.dir, "/")
			f.checkBothWays(path.Join(test.shop, "cmd/serve/main.go"), "~/"+repo+"/shop/cmd/serve/main.go")
			f.checkBothWays(path.Join(test.shop, "main.go"), "~/"+repo+"/shop/main.go") // it is in no package of the build
			f.checkBothWays(test.lib+"/lib.go", "~/"+repo+"/lib/lib.go")
		})
	}
}

func TestLibraries(t *testing.T) {
	f := newFixture(t, "repo/shop")
	b := build("/src", "/lib")
	f.Learn(b)
	f.checkBothWays("/usr/local/go/src/fmt/print.go", "~/goroot/src/fmt/print.go")
	f.checkBothWays("/cache/x.org/!big@v1.2.0/b.go", "~/modcache/x.org/!big@v1.2.0/b.go")
	f.checkBothWays("/src/vendor/x.org/v/v.go", "~/repo/shop/vendor/x.org/v/v.go")

	b.Trimmed = true
	f.Learn(b)
	f.checkBothWays("fmt/print.go", "~/goroot/src/fmt/print.go")
	f.checkBothWays("x.org/Big@v1.2.0/b.go", "~/modcache/x.org/!big@v1.2.0/b.go")
	f.check(f.ToLocal, `{"file":"x.org/v@v1.0.0/v.go"}`, `{"file":"~/repo/shop/vendor/x.org/v/v.go"}`)

	b.Toolchain.GOVERSION = "go1.26.2" // its lines differ
	f.Learn(b)
	f.check(f.ToLocal, `{"file":"fmt/print.go"}`, `{"file":"remote:fmt/print.go"}`)
}

func TestCheckoutGivesExcerptsAndEdits(t *testing.T) {
	f := newFixture(t, "repo/shop")
	b := build("/src", "/lib")
	f.Learn(b)
	const answer = `{"kind":"made","file":"/src/cmd/serve/main.go","line":2,"excerpt":"greet()","pause":{"file":"/src/cmd/serve/main.go"}}`
	const file = `"file":"~/repo/shop/cmd/serve/main.go"`
	f.check(f.ToLocal, answer, `{"kind":"made",`+file+`,"line":2,"excerpt":"\tvar s = greet()","pause":{`+file+`}}`)

	// The only package has been edited, so no checksum leads to it. The module's other main.go is further from its path.
	f = newFixture(t, "repo/shop")
	b.Packages = b.Packages[:1]
	b.Packages[0].Sums["/src/cmd/serve/main.go"] = "00"
	f.Learn(b)
	f.check(f.ToLocal, answer, `{"kind":"made",`+file+`,"line":2,"excerpt":"greet()","edited":true,"pause":{`+file+`}}`)
}

func TestAnotherProgramIsNotTakenForAnEditedOne(t *testing.T) {
	f := newFixture(t, "repo/shop")
	f.Learn(&Build{Packages: []Package{
		{Main: true, Dir: "/src", Sums: map[string]string{"/src/main.go": "00"}},
		{Dir: "/src/mail", Sums: map[string]string{"/src/mail/mail.go": "00"}},
	}})
	f.check(f.ToLocal, `{"file":"/src/main.go"}`, `{"file":"remote:/src/main.go"}`)
}

func TestColumnsOfAFrameCountUTF16(t *testing.T) {
	f := newFixture(t, "repo/shop")
	f.Learn(build("/src", "/lib"))
	const frame = `{"source":{"path":"%s/store/store.go"},"line":2,"column":%d,"endLine":2,"endColumn":%d}`
	f.check(f.ToLocal, fmt.Sprintf(frame, "/src", 16, 19), fmt.Sprintf(frame, "~/repo/shop", 15, 18))
}

func TestCopiesOfDataFiles(t *testing.T) {
	f := newFixture(t, "repo/shop")
	f.Learn(build("/src", "/lib"))
	f.check(f.ToRemote, `{"at":{"file":"~/repo/shop/web/page.html"}}`, `{"at":{"file":"web/page.html"}}`)
	f.check(f.ToLocal, `{"at":{"file":"web/page.html"}}`, `{"at":{"file":"~/repo/shop/web/page.html"}}`)
	for _, test := range []struct{ remote, excerpt, want string }{
		{"/etc/config.yaml", "name: other", `"file":"remote:/etc/config.yaml"`},
		{"/etc/config.yaml", "…name: •••", `"file":"~/repo/shop/config.yaml"`},
		{"/app/web/page.html", "<p>Bye</p>", `"file":"~/repo/shop/web/page.html","edited":true`},
	} {
		rest := fmt.Sprintf(`,"kind":"data","line":1,"excerpt":%q}`, test.excerpt)
		f.check(f.ToLocal, fmt.Sprintf(`{"file":%q`, test.remote)+rest, "{"+test.want+rest)
	}
	f.checkBothWays("/etc/config.yaml", "~/repo/shop/config.yaml")
	f.check(f.ToRemote, `{"file":"remote:/etc/hosts"}`, `{"file":"/etc/hosts"}`)

	f = newFixture(t, "repo/shop", Rule{"/srv/www", "web"})
	f.checkBothWays("/srv/www/page.html", "~/repo/shop/web/page.html")
}

func TestSentencesGetLocalPaths(t *testing.T) {
	f := newFixture(t, "repo/shop")
	f.Learn(build("/src", "/lib"))
	f.check(f.ToLocal, `{"code":1,"message":"no code at /src/main.go:1 or /x.go"}`, `{"code":1,"message":"no code at ~/repo/shop/main.go:1 or /x.go"}`)
	f.check(f.ToLocal, `{"output":"/src/main.go:1: x","source":{"path":"/src/main.go"}}`,
		`{"output":"~/repo/shop/main.go:1: x","source":{"path":"~/repo/shop/main.go"}}`)
	const ofProgram = `{"reason":"panic","message":"open /src/main.go","value":"/src/main.go","n":9007199254740993}`
	f.check(f.ToLocal, ofProgram, ofProgram)
}

func TestNoPathLeadsOutOfTheCheckout(t *testing.T) {
	f := newFixture(t, "repo/shop")
	b := build("/src", "/lib")
	secret := fmt.Sprintf("%x", sha256.Sum256([]byte(files["secret.txt"])))
	b.Packages = append(b.Packages, Package{Main: true, Dir: f.top, Sums: map[string]string{f.top + "/secret.txt": secret}})
	f.Learn(b)
	for remote, want := range map[string]string{
		"~/secret.txt":                      "~/secret.txt",
		"../../secret.txt":                  "secret.txt",
		"/src/../../secret.txt":             "/secret.txt",
		`/src/..\..\secret.txt`:             "/secret.txt",
		"/usr/local/go/src/../../secret.go": "/usr/local/secret.go",
		"x@v1/../../secret.txt":             "secret.txt",
		"/src/leak.go":                      "/src/leak.go",
		"/src/.env":                         "/src/.env",
		"/src/store":                        "/src/store",
		"command:workbench.action.reload":   "command:workbench.action.reload",
	} {
		f.check(f.ToLocal, fmt.Sprintf(`{"stack":[{"file":%q}],"source":{"path":%[1]q}}`, remote),
			fmt.Sprintf(`{"stack":[{"file":%q}],"source":{}}`, RemotePrefix+want))
	}
	f.check(f.ToLocal, `{"FILE":"~/secret.txt","file":["~/secret.txt"],"record":"~/secret.txt"}`, `{"record":"remote:~/secret.txt"}`)
}
