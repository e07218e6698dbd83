package instrument

// This file has the fallback, which is the -toolexec of a go command that has not come through the wrapper:
// one that was called by its absolute path, or with another folder before the wrapper's on the PATH.
//
// It is too late to give such a command any flags. So its compiler runs as in a plain build, and fills the cache
// with plain packages. But in the place of its linker, the fallback runs the same build again, with probes.

import (
	"context"
	"crypto/rand"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
	"syscall"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/intercept"
	"github.com/rtsearch/rtsearch/instrument/internal/toolexec"
	"github.com/rtsearch/rtsearch/internal/environ"
)

// runFallback runs a tool of the go command, or stands in for it. The tool and its arguments follow the first word.
func runFallback(command []string) error {
	if len(command) < 2 {
		return errors.New("only the go command can run this")
	}
	tool := command[1:]
	// The go command gives its tools the GOFLAGS that are in force, wherever they were set.
	user := gocmd.Settings{GOFLAGS: environ.Get(intercept.Remove(nil), "GOFLAGS")}
	plain := append(gocmd.Split(user.Value("toolexec")), tool...)
	if folder, err := intercept.Find(command[0]); err == nil && intercept.Role(tool[0]) == "link" {
		if slices.Contains(tool, "-V=full") && planForParent(folder) {
			// With an id of its own, the go command takes no plain binary for up to
			// date, and no plain build takes this one's executable from the cache.
			os.Exit(toolexec.PrintLinkerVersion(plain, rand.Text()))
		}
		if i := slices.Index(tool, "-o"); i >= 0 && i+1 < len(tool) {
			if linked, err := linkWithProbes(folder, tool[i+1]); linked || err != nil {
				return err
			}
		}
	}
	path, err := exec.LookPath(plain[0])
	if err != nil {
		return err
	}
	return intercept.Replace(path, plain, os.Environ())
}

// parentCommand returns the go command that has started this process.
func parentCommand(folder *intercept.Folder) (goCommand, error) {
	path, args, env, err := intercept.Parent()
	if err != nil || len(args) == 0 {
		return goCommand{}, fmt.Errorf("its go command is not the first on the PATH, and its arguments are unknown: %w", err)
	}
	dir, err := os.Getwd() // the go command has acted on -C
	if err != nil {
		return goCommand{}, err
	}
	env = withCommandFirst(intercept.Remove(env), path)
	line := gocmd.ParseCommandLine(slices.DeleteFunc(args[1:], intercept.IsFallbackFlag))
	// The go command finds a cached result of a test by the binary's contents, which a new id changes.
	return goCommand{CommandLine: line, folder: folder, dir: dir, env: env, linkID: rand.Text()}, nil
}

// planFile returns the path of the file that holds the plan for the parent process.
func planFile(folder *intercept.Folder) string {
	return filepath.Join(folder.Path, fmt.Sprint("plan-", os.Getppid()))
}

// planForParent makes and stores the plan for the go command, which asks for the linker's
// version once, before its first link. It reports whether the build is to have probes.
func planForParent(folder *intercept.Folder) bool {
	_ = os.Remove(planFile(folder)) // an earlier process may have had the same id
	c, err := parentCommand(folder)
	if err != nil {
		dir, _ := os.Getwd()
		folder.Report(intercept.Warning, fmt.Sprintf("a build in %s gets no probes: %v", dir, err))
		return false
	}
	if !c.Builds() {
		return false
	}
	p := c.plan(context.Background())
	if p.Flags == nil {
		return false
	}
	encoded, _ := json.Marshal(p) // plain data cannot fail
	if err := os.WriteFile(planFile(folder), encoded, 0o600); err != nil {
		c.reportPlain(err)
		return false
	}
	return true
}

// linkWithProbes writes a probed binary to output, if the go command has a plan. It reports whether it has done so.
// A failure leaves the link to the plain linker, so the only error is that of a signal.
func linkWithProbes(folder *intercept.Folder, output string) (linked bool, _ error) {
	encoded, err := os.ReadFile(planFile(folder))
	if err != nil {
		return false, nil
	}
	var p plan
	c, err := parentCommand(folder)
	if err == nil {
		err = json.Unmarshal(encoded, &p)
	}
	// The second build has a process group of its own, which a signal to the first one's does not reach.
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	if err == nil {
		err = c.rebuild(ctx, p, output)
	}
	if ctx.Err() != nil {
		return false, context.Cause(ctx)
	}
	if err != nil {
		c.reportPlain(err)
	}
	return err == nil, nil
}

// notRepeated are the flags that say what the go command does besides building, or what the first build has done.
var notRepeated = []string{"a", "c", "exec", "json", "o", "v", "vet", "work", "x"}

// rebuild builds the package that the go command is about to link, as the plan says, and writes it to output.
func (c goCommand) rebuild(ctx context.Context, p plan, output string) error {
	if slices.ContainsFunc(c.Packages, hasVersion) {
		return errors.New("for a package with a version, the go command has to be the first on the PATH")
	}
	subcommand, args := "build", []string{"-o", output}
	pkg, _, _ := strings.Cut(os.Getenv("TOOLEXEC_IMPORTPATH"), " ")
	switch c.Subcommand {
	case "run":
		args = append(args, "-buildvcs=false") // that is the default of go run
	case "test":
		subcommand, args = "test", append(args, "-c", "-vet=off")
		pkg = strings.TrimSuffix(pkg, ".test")
	}
	for _, flag := range c.Flags {
		if !slices.Contains(notRepeated, flag.Name) {
			args = append(args, flag.String())
		}
	}
	packages := []string{pkg}
	if pkg == filesPackage {
		packages = c.Packages
	}
	runner := gocmd.Runner{Dir: c.dir, Env: c.env}
	settings, err := runner.Settings(ctx)
	if err != nil {
		return err
	}
	runner.ExtraEnv = slices.Concat(p.Env, settings.QuietEnv())
	_, err = runner.Run(ctx, subcommand, slices.Concat(args, p.Flags, packages)...)
	return err
}
