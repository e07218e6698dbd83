//go:build linux

package main

import (
	"context"
	"maps"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"

	"golang.org/x/sync/errgroup"
)

// shownCommand matches an example in the manual. A synopsis has brackets, and output is indented further.
var shownCommand = regexp.MustCompile(`(?m)^    (?:\$ )?((?:cd \S+ && )?(?:rtsearch|go (?:run|install) \./cmd/rtsearch)(?: [^[\n]*?)?)(?: +# .*)?$`)

// A reader types the commands of the manual.
type reader struct {
	*testing.T
	shown *sync.Map // whether each has been run
	dir   string
	env   []string
}

// types returns a command that the manual shows, with some words to keep it short, or off a fixed port.
func (r reader) types(shown, more string) string {
	r.Helper()
	if _, ok := r.shown.Swap(shown, true); !ok {
		r.Errorf("the manual does not show %q", shown)
	}
	return shown + " " + more
}

func (r reader) shell(line string) *exec.Cmd {
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir, cmd.Env = r.dir, r.env
	return cmd
}

func (r reader) expect(line string, code int, pattern string) string {
	r.Helper()
	cmd := r.shell(line)
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !regexp.MustCompile(pattern).Match(output) {
		r.Fatalf("%s: want the exit code %d and %q, got %v:\n%s", line, code, pattern, cmd.ProcessState, output)
	}
	return string(output)
}

func (r reader) run(shown string, code int, pattern string) string {
	r.Helper()
	return r.expect(r.types(shown, ""), code, pattern)
}

// visit loads the kettle's page again and again, given a log that says where the shop is.
func (r reader) visit(log string) (loaded func()) {
	var group errgroup.Group
	ctx, enough := context.WithCancel(r.Context())
	group.Go(func() error {
		for ctx.Err() == nil {
			reply, err := http.Get(regexp.MustCompile(`http://127\S+`).FindString(log) + "/products/kettle")
			if err != nil {
				return err
			}
			reply.Body.Close()
		}
		return nil
	})
	return func() {
		if enough(); group.Wait() != nil {
			r.Error(group.Wait())
		}
	}
}

func TestManual(t *testing.T) {
	t.Parallel()
	root, _ := filepath.Abs("../..")
	pages, _ := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	shown := new(sync.Map)
	for _, page := range append(pages, filepath.Join(root, "README.md")) {
		for _, groups := range shownCommand.FindAllStringSubmatch(read(t, page), -1) {
			shown.Store(groups[1], false)
		}
	}
	ran := 0
	for _, name := range slices.Sorted(maps.Keys(chapters)) {
		t.Run(name, func(t *testing.T) {
			ran++
			probe := exec.Command("rtsearch")
			isolate(t, probe)
			chapters[name](reader{t, shown, root, probe.Env})
		})
	}
	if ran < len(chapters) {
		return // -run or -skip has left some out
	}
	for command, run := range shown.Range {
		if run == false {
			t.Errorf("no test runs %q", command)
		}
	}
}

// inOwnModule stands for the reader's own program.
func (r reader) inOwnModule() reader {
	r.dir = copyOf(r.T, "testdata/manual")
	return r
}

var chapters = map[string]func(reader){
	"readme": func(r reader) {
		r.run(`go run ./cmd/rtsearch find "Only 3 left" ./examples/shop -- -get /products/kettle`, 0, `examples/shop/locale.go:43:9: match in main.Locale.Count \(origin\)`)
		r.expect("export GOBIN="+r.TempDir()+"; "+r.types("go install ./cmd/rtsearch", "&& $GOBIN/rtsearch version"), 0, `^rtsearch `)
		r.inOwnModule().run(`rtsearch find "the text"`, 0, `main.go:15:\d+: match`)
	},
	"find": func(r reader) {
		r.run(`rtsearch find "Only 3 left" ./examples/shop -- -get /products/kettle`, 0, `locale.go:43:9: match`)
		tty := start(r.T, r.dir, inShell(r.types(`rtsearch find "Only 3 left" ./examples/shop`, "-- -addr localhost:0")))
		loaded := r.visit(tty.expect(`open at \S+\s`))
		tty.answer(`locale.go:43:9: match`)
		tty.send("continue\r")
		loaded()
		tty.send("\x03")
		tty.answer()
		tty.send("quit\r")
		tty.exits(0)
	},
	"daemon": func(r reader) {
		r.dir = filepath.Join(r.dir, "examples", "shop")
		started := r.expect(r.types("rtsearch run --detach", "--json -- -addr localhost:0"), 0, `"listening"`)
		defer r.run("rtsearch stop", 0, ``)
		log := regexp.MustCompile(`"log":"([^"]+)"`).FindStringSubmatch(started)[1]
		address := start(r.T, r.dir, inShell("tail -n +1 -f "+log)).expect(`open at \S+\s`)
		loaded := r.visit(address)
		r.run(`rtsearch find "Only 3 left"`, 0, `locale.go:\d+:\d+: match`)
		r.run("rtsearch eval key", 0, `key = "`)
		r.run("rtsearch next", 0, `match`)
		r.run("rtsearch continue", 0, ``)
		loaded()
	},
	"attach": func(r reader) {
		if scope, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope"); len(scope) > 0 && scope[0] != '0' && os.Getuid() != 0 {
			r.types("rtsearch build -o bin/shop ./cmd/shop", r.types("rtsearch attach --detach $!", ""))
			r.Skip("this machine lets no process attach to another")
		}
		r = r.inOwnModule()
		r.run("rtsearch build -o bin/shop ./cmd/shop", 0, ``)
		r.expect("mkfifo ready; bin/shop >/dev/null 2>ready & read line <ready; "+r.types("rtsearch attach --detach $!", "&& rtsearch stop; code=$?; kill $!; wait; exit $code"), 0, `shop`)
	},
	"trace": func(r reader) {
		r.run(`rtsearch trace "Only 3 left" ./examples/shop -- -get /products/kettle`, 0, `seen at examples/shop/locale.go:43:9`)
		r = r.inOwnModule()
		r.run("rtsearch trace --json -o web.json zq-marmalade ./cmd/web", 0, ``)
		r.run("rtsearch trace --json -o worker.json zq-marmalade ./cmd/worker", 0, ``)
		r.run("rtsearch merge --html route.html web.json worker.json", 0, `(?s)cmd/web/main.go.*cmd/worker/main.go`)
	},
	"plugins": func(r reader) {
		r.dir = copyOf(r.T, "testdata/pluginhost")
		r.run("rtsearch build --buildmode plugin -o greet.so ./greet", 0, ``)
		r.expect("rtsearch build -o host && rtsearch trace --max 1 --exec host welcome </dev/null", 0, `greet.go:10:27: match`)
	},
	"localize": func(r reader) {
		r.run("rtsearch localize ./diagnose/localize/testdata/sales", 0, `1\.  0\.82  sql  diagnose/localize/testdata/sales/sales.go:27`)
	},
	"mutate": func(r reader) {
		r.expect(r.types("cd examples/shop && rtsearch mutate", "--operators boundary"), 0, `store.go:84:17  boundary  a1b32f0140ca  survived`)
		r = r.inOwnModule()
		r.expect("git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first && git update-ref refs/remotes/origin/main HEAD", 0, ``)
		r.expect(`sed -i 's/cents\[:2\]/cents[0:2]/' price/price.go`, 0, ``)
		r.run("rtsearch mutate --diff origin/main --threshold 80", 0, `Score 100`)
		r.run("rtsearch mutate --shard 1/2 --json -o 1.json", 0, ``)
		r.run("rtsearch mutate --shard 2/2 --json -o 2.json", 0, ``)
		r.run("rtsearch mutate --merge --threshold 80 --html mutants.html 1.json 2.json", 1, `below the threshold of 80%`)
	},
	"monkey": func(r reader) {
		r = r.inOwnModule()
		r.run("rtsearch monkey", 1, `main.go:11  panic: runtime error: invalid memory`)
		r.run("rtsearch monkey --test ./...", 1, `main.go:11  panic: runtime error: invalid memory`)
	},
	"explain": func(r reader) {
		output := r.expect(r.types("rtsearch explain --stdin examples/lookup/crash.txt ./examples/lookup", "--budget 5m"), 0, `starts with "id=", then 9 or more digits`)
		tty := start(r.T, r.dir, inShell(regexp.MustCompile(`To pause there: (.*)`).FindStringSubmatch(output)[1]))
		tty.answer(`index out of range`, `main.go:24: in main.main`)
		tty.do("print n", `n = 8`)
		tty.send("quit\r")
		tty.exits(0)

		r = r.inOwnModule()
		r.expect(`mkdir -p price/testdata/fuzz/FuzzParse; printf 'go test fuzz v1\nstring("12.5")\n' > price/testdata/fuzz/FuzzParse/771e938e`, 0, ``)
		r.expect(r.types("rtsearch explain --fuzz price/testdata/fuzz/FuzzParse/771e938e --write-test price/testdata/fuzz/FuzzParse/smallest", "--budget 5m"), 0, `Smallest input: "\."`)
		r.expect("go test -run FuzzParse/smallest ./price", 1, `slice bounds out of range`)
	},
}

// inShell has a terminal run a line instead of rtsearch.
func inShell(line string) func(*exec.Cmd) {
	return func(cmd *exec.Cmd) {
		if !strings.Contains(line, "|") {
			line = "exec " + line
		}
		cmd.Path, cmd.Args = "/bin/sh", []string{"sh", "-c", line}
	}
}
