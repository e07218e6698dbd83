//go:build linux

// The test in this file runs every command that README.md and the pages in docs show.

package main

import (
	"context"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"testing"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/internal/testenv"
)

// chapters has a function for each topic of the manual, which runs the commands on that topic.
var chapters = map[string]func(reader){
	"readme":   followReadme,
	"find":     followFind,
	"where":    followWhere,
	"services": followServices,
	"daemon":   followDaemon,
	"attach":   followAttach,
	"exec":     followExec,
	"trace":    followTrace,
	"plugins":  followPlugins,
	"localize": followLocalize,
	"mutate":   followMutate,
	"monkey":   followMonkey,
	"explain":  followExplain,
}

func TestManual(t *testing.T) {
	testenv.SkipIfShort(t)
	t.Parallel()
	examples := readExamples(t)
	finished := 0
	for name, follow := range chapters {
		t.Run(name, func(t *testing.T) {
			follow(reader{T: t, examples: examples, dir: repositoryRoot, env: isolatedEnv(t, repositoryRoot)})
			finished++
		})
	}
	if finished < len(chapters) {
		return // a chapter has failed or was skipped, so some commands have not run
	}
	for command, hasRun := range examples {
		if !hasRun {
			t.Errorf("no test runs %q", command)
		}
	}
}

// exampleLine captures the command of an example in the manual, without any comment
// after it. It does not match a synopsis, which has brackets, or output, which is indented further.
var exampleLine = regexp.MustCompile(
	`(?m)^    (?:\$ )?((?:cd \S+ && )?(?:rtsearch|go (?:run|install) \./cmd/rtsearch)(?: [^[\n]*?)?)(?: +# .*)?$`)

// readExamples returns a map that has false for each command in the manual.
func readExamples(t *testing.T) map[string]bool {
	pages, _ := filepath.Glob(filepath.Join(repositoryRoot, "docs", "*.md"))
	examples := make(map[string]bool)
	for _, page := range append(pages, filepath.Join(repositoryRoot, "README.md")) {
		for _, groups := range exampleLine.FindAllStringSubmatch(readFile(t, page), -1) {
			examples[groups[1]] = false
		}
	}
	return examples
}

// A reader plays a user who types the commands of the manual.
type reader struct {
	*testing.T
	examples map[string]bool // for each command in the manual, whether a chapter has run it
	dir      string
	env      []string
}

// inOwnModule returns a reader in a fresh copy of testdata/manual, which stands for the user's own program.
func (r reader) inOwnModule() reader {
	r.dir = copyOf(r.T, "testdata/manual")
	return r
}

// shownCommand checks that the manual shows a command, and counts it as run. It returns
// the command with more words after it, which may keep a run short or off a fixed port.
func (r reader) shownCommand(command, more string) string {
	r.Helper()
	if _, shown := r.examples[command]; !shown {
		r.Errorf("the manual does not show %q", command)
	}
	r.examples[command] = true
	return command + " " + more
}

// runLine runs a shell's command line, checks its exit code and that its output matches a pattern, and
// returns the output.
func (r reader) runLine(line string, code int, pattern string) string {
	r.Helper()
	cmd := exec.Command("sh", "-c", line)
	cmd.Dir = r.dir
	cmd.Env = r.env
	output, _ := cmd.CombinedOutput()
	if cmd.ProcessState.ExitCode() != code || !regexp.MustCompile(pattern).Match(output) {
		r.Fatalf("%s: want the exit code %d and %q, got %v:\n%s", line, code, pattern, cmd.ProcessState, output)
	}
	return string(output)
}

// runShown is like runLine, for a command exactly as the manual shows it.
func (r reader) runShown(command string, code int, pattern string) string {
	r.Helper()
	return r.runLine(r.shownCommand(command, ""), code, pattern)
}

// keepVisiting loads the shop's page of the kettle again and again, given the output in which the shop
// says where it listens. The function that it returns ends the visits, and waits for the last answer.
func (r reader) keepVisiting(shopOutput string) (stop func()) {
	page := regexp.MustCompile(`http://127\S+`).FindString(shopOutput) + "/products/kettle"
	ctx, cancel := context.WithCancel(r.Context())
	var group errgroup.Group
	group.Go(func() error {
		for ctx.Err() == nil {
			reply, err := http.Get(page)
			if err != nil {
				return err
			}
			reply.Body.Close()
		}
		return nil
	})
	return func() {
		cancel()
		if err := group.Wait(); err != nil {
			r.Error(err)
		}
	}
}

// logOf returns the path of a detached program's log, given the JSON output of the command that has started it.
func logOf(started string) string {
	return regexp.MustCompile(`"log":"([^"]+)"`).FindStringSubmatch(started)[1]
}

func followReadme(r reader) {
	r.runShown(`go run ./cmd/rtsearch find "Only 3 left" ./examples/shop -- -get /products/kettle`,
		0, `examples/shop/locale.go:43:9: match in main.Locale.Count \(origin\)`)
	install := r.shownCommand("go install ./cmd/rtsearch", "&& $GOBIN/rtsearch version")
	r.runLine("export GOBIN="+r.TempDir()+"; "+install, 0, `^rtsearch `)
	r.runShown(`go run ./cmd/rtsearch where "Only 3 left in stock" ./examples/shop -- -get /products/kettle`,
		0, `\nexamples/shop/locales/en.json:6: holds the words of the text`)
	own := r.inOwnModule()
	started := own.runLine(own.shownCommand("rtsearch run", "--detach --json"), 0, `"listening"`) // the program never ends
	defer own.runLine("rtsearch stop", 0, ``)
	startOnTerminal(r.T, own.dir, inShell("tail -n +1 -f "+logOf(started))).expect(`the text`)
	own.runShown(`rtsearch where "the text"`, 0, `main.go:15: `)
}

func followFind(r reader) {
	r.runShown(`rtsearch find "Only 3 left" ./examples/shop -- -get /products/kettle`, 0, `locale.go:43:9: match`)
	find := r.shownCommand(`rtsearch find "Only 3 left" ./examples/shop`, "-- -addr localhost:0")
	tty := startOnTerminal(r.T, r.dir, inShell(find))
	stopVisiting := r.keepVisiting(tty.expect(`open at \S+\s`))
	tty.expectPrompt(`locale.go:43:9: match`)
	tty.send("continue\r")
	stopVisiting()
	tty.send("\x03")
	tty.expectPrompt()
	tty.send("quit\r")
	tty.expectExit(0)
}

func followWhere(r reader) {
	r.runShown(`rtsearch where "Only 3 left in stock" ./examples/shop -- -get /products/kettle`, 0, `\nexamples/shop/locales/en.json:6: `)
	r.runShown(`rtsearch where "Free delivery within the EU"`, 0, `\nexamples/shop/templates/page.html:\d+: `)
	r.runShown(`rtsearch where "Only 7 left in stock"`, 1, `nearest  Only 3 left in stock`)
	r.dir = copyOf(r.T, "testdata/greeter")
	r.runLine("echo Ann | rtsearch where Ann", 0, ``)
	r.runShown(`rtsearch where --html answer.html "hello, Ann!"`, 0, `main.go:10: `)
}

func followExec(r reader) {
	r.dir = copyOf(r.T, "testdata/greeter")
	for name, text := range map[string]string{
		"Makefile":     "run:\n\tgo build -o greeter .\n\techo Ann | ./greeter\n",
		"main_test.go": "package main\n\nimport \"testing\"\n\nfunc TestLogin(t *testing.T) { t.Log(\"bad token\") }\n",
	} {
		must(r.T, os.WriteFile(filepath.Join(r.dir, name), []byte(text), 0o600))
	}
	r.env = append(r.env, "GOTMPDIR="+r.TempDir()) // on a loaded machine, go test may be killed before it has tidied up
	r.runShown("rtsearch exec -- make run", 0, `hello, Ann![\s\S]*have probes.*\n.* greeter\n`)
	r.runLine("rtsearch where 'hello, Ann!'", 0, `main.go:10: [\s\S]* --command -- make run\n`)
	r.runShown(`rtsearch find --command "bad token" -- go test ./...`, 0, `main_test.go:5:\d+: match in \S+TestLogin`)
}

func followDaemon(r reader) {
	r.dir = filepath.Join(r.dir, "examples", "shop")
	started := r.runLine(r.shownCommand("rtsearch run --detach", "--json -- -addr localhost:0"), 0, `"listening"`)
	defer r.runShown("rtsearch stop", 0, ``)
	address := startOnTerminal(r.T, r.dir, inShell("tail -n +1 -f "+logOf(started))).expect(`open at \S+\s`)
	stopVisiting := r.keepVisiting(address)
	// The search may begin in the middle of a request, whose first match is then on a later line.
	r.runLine(r.shownCommand(`rtsearch find "Only 3 left"`, "--at locale.go:43"), 0, `locale.go:43:\d+: match`)
	r.runShown("rtsearch locals", 0, `key = "`)
	r.runShown("rtsearch eval key", 0, `key = "`)
	r.runShown("rtsearch step over", 0, `\.go:\d+: in main\.`)
	r.runShown("rtsearch next", 0, `match`)
	r.runShown("rtsearch continue", 0, ``)
	stopVisiting()
}

func followAttach(r reader) {
	const build = "rtsearch build -o bin/shop ./cmd/shop"
	const attach = "rtsearch attach --detach $!"
	yama, _ := os.ReadFile("/proc/sys/kernel/yama/ptrace_scope")
	if len(yama) > 0 && yama[0] != '0' && os.Getuid() != 0 {
		r.shownCommand(build, "")
		r.shownCommand(attach, "")
		r.Log("the commands are not run, since this machine lets no process attach to another")
		return
	}
	r = r.inOwnModule()
	r.runShown(build, 0, ``)
	const startShop = "mkfifo ready; bin/shop >/dev/null 2>ready & read line <ready; "
	r.runLine(startShop+r.shownCommand(attach, "&& rtsearch stop; code=$?; kill $!; wait; exit $code"), 0, `shop`)
}

func followTrace(r reader) {
	r.runShown(`rtsearch trace "Only 3 left" ./examples/shop -- -get /products/kettle`,
		0, `seen at examples/shop/locale.go:43:9`)
	r.runShown(`rtsearch trace --compact "Only 3 left" ./examples/shop -- -get /products/kettle`,
		0, `1  examples/shop/locale.go:43 \*`)
	r = r.inOwnModule()
	r.runShown("rtsearch trace --json -o web.json zq-marmalade ./cmd/web", 0, ``)
	r.runShown("rtsearch trace --json -o worker.json zq-marmalade ./cmd/worker", 0, ``)
	r.runShown("rtsearch merge --html route.html web.json worker.json", 0, `(?s)cmd/web/main.go.*cmd/worker/main.go`)
}

func followPlugins(r reader) {
	r.dir = copyOf(r.T, "testdata/pluginhost")
	r.runShown("rtsearch build --buildmode plugin -o greet.so ./greet", 0, ``)
	r.runLine("rtsearch build -o host && rtsearch trace --max 1 --exec host welcome </dev/null", 0, `greet.go:10:27: match`)
}

func followLocalize(r reader) {
	r.runShown("rtsearch localize ./diagnose/localize/testdata/sales",
		0, `1\.  0\.82  sql  diagnose/localize/testdata/sales/sales.go:27`)
}

func followMutate(r reader) {
	r.runLine(r.shownCommand("cd examples/shop && rtsearch mutate", "--operators boundary"),
		0, `store.go:84:17  boundary  a1b32f0140ca  survived`)
	r = r.inOwnModule()
	r.runLine("git init -q && git add . && git -c user.name=test -c user.email=test@example.com commit -qm first", 0, ``)
	r.runLine("git update-ref refs/remotes/origin/main HEAD", 0, ``)
	r.runLine(`sed -i 's/cents\[:2\]/cents[0:2]/' price/price.go`, 0, ``)
	r.runShown("rtsearch mutate --diff origin/main --threshold 80", 0, `Score 100`)
	r.runShown("rtsearch mutate --shard 1/2 --json -o 1.json", 0, ``)
	r.runShown("rtsearch mutate --shard 2/2 --json -o 2.json", 0, ``)
	r.runShown("rtsearch mutate --merge --threshold 80 --html mutants.html 1.json 2.json", 1, `below the threshold of 80%`)
}

func followMonkey(r reader) {
	r = r.inOwnModule()
	r.runShown("rtsearch monkey", 1, `main.go:11  panic: runtime error: invalid memory`)
	r.runShown("rtsearch monkey --test ./...", 1, `main.go:11  panic: runtime error: invalid memory`)
}

func followExplain(r reader) {
	const corpus = "price/testdata/fuzz/FuzzParse"
	explainCrash := r.shownCommand("rtsearch explain --stdin examples/lookup/crash.txt ./examples/lookup", "--budget 5m")
	explainFuzz := r.shownCommand("rtsearch explain --fuzz "+corpus+"/771e938e --write-test "+corpus+"/smallest", "--budget 5m")
	if !*long {
		r.Log("the commands are run only under -long, since each runs its program thousands of times")
		return
	}

	output := r.runLine(explainCrash, 0, `starts with "id=", then 9 or more digits`)
	pause := regexp.MustCompile(`To pause there: (.*)`).FindStringSubmatch(output)[1]
	tty := startOnTerminal(r.T, r.dir, inShell(pause))
	tty.expectPrompt(`index out of range`, `main.go:24: in main.main`)
	tty.enter("print n", `n = 8`)
	tty.send("quit\r")
	tty.expectExit(0)

	r = r.inOwnModule()
	r.runLine(`mkdir -p `+corpus+`; printf 'go test fuzz v1\nstring("12.5")\n' > `+corpus+`/771e938e`, 0, ``)
	r.runLine(explainFuzz, 0, `Smallest input: "\."`)
	r.runLine("go test -run FuzzParse/smallest ./price", 1, `slice bounds out of range`)
}
