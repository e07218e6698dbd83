package hook

import (
	"go/ast"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/instrument/internal/hook/spec"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// allSets has every group of hooks.
const allSets = ^site.HookSet(0)

// packagesOf returns the import paths of the packages that get a hook or a file from a library, sorted.
func packagesOf(library spec.Library) (paths []string) {
	for _, table := range library.Tables {
		for _, h := range table.Hooks {
			paths = append(paths, h.Package)
		}
		for _, f := range table.Files {
			paths = append(paths, f.Package)
		}
	}
	slices.Sort(paths)
	return slices.Compact(paths)
}

// TestTablesAreWellFormed checks all hooks, including the hooks for other systems and other releases of Go.
func TestTablesAreWellFormed(t *testing.T) {
	functions := make(map[int]string) // by their hooks' number
	files := make(map[string]bool)
	for _, library := range libraries {
		for _, table := range library.Tables {
			for _, f := range table.Files {
				name := f.Package + "/" + f.Name
				if files[name] || len(addedSource(f)) == 0 {
					t.Errorf("the added file %s is listed twice, or is empty", name)
				}
				files[name] = true
			}
			for _, h := range table.Hooks {
				if (h.Struct == "") == (h.Func == "") {
					t.Errorf("this hook must name either a function or a struct: %+v", h)
				}
				if h.Func == "" {
					continue
				}
				if h.Do.Code == "" || h.At == spec.Results && h.Do.If != "" {
					t.Errorf("this hook's action is empty, or does not suit its place: %+v", h)
				}
				head := parseHead(h.Func)
				expand(h, head, &ast.FuncDecl{Type: new(ast.FuncType)}) // panics on a syntax error

				name := h.Package + "." + funcName(head)
				n := number(h.Package, funcName(head))
				if other, taken := functions[n]; taken && other != name {
					t.Errorf("the hooks on %s and %s have the same number", name, other)
				}
				functions[n] = name
			}
		}
	}
}

func TestEachPackageBelongsToOneLibrary(t *testing.T) {
	modules := make(map[string]string) // by package
	for _, library := range libraries {
		for _, pkg := range packagesOf(library) {
			if other, taken := modules[pkg]; taken {
				t.Errorf("%s gets hooks from the libraries %q and %q", pkg, other, library.Module)
			}
			modules[pkg] = library.Module
		}
	}
}

func TestCallWritesSourceAndConstants(t *testing.T) {
	for got, want := range map[string]string{
		spec.Call(agent.Searching):                        `agent.Searching()`,
		spec.Call(agent.Substitute, "path"):               `agent.Substitute(path)`,
		spec.Call(cover.ServeRequest, "address", 0):       `cover.ServeRequest(address, 0)`,
		spec.Call(fault.Emit, fault.Serving, "address"):   `fault.Emit("serving", address)`,
		spec.Call(agent.Stream.End, "stream"):             `stream.End()`,
		spec.Call(agent.Hook.Whole, agent.Writes, "text"): `agent.Hook(hookNumber|5).Whole(text)`,
	} {
		if got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

// The hooks that follow tests and inject faults are in the scheduler's hot paths. A search must do without them.
func TestSearchBuildHasOnlyTheListedHooksOnTheRuntime(t *testing.T) {
	allowed := []string{
		"sighandler", "plugin_lastmoduleinit", "preemptM", "printunlock", "osinit",
		"newproc", "newproc1", "retake", "gopanic", "preprintpanics", "gwrite", // for the record
	}
	for _, h := range (Build{GoVersion: "go1.26", GOOS: "linux"}).plan(libraries, "runtime").hooks {
		if h.Func != "" && !slices.Contains(allowed, funcName(parseHead(h.Func))) {
			t.Errorf("a build for searching gets this hook: %+v", h)
		}
	}
}

func TestHooksFollowTheReleaseWhateverTheToolchainIsCalled(t *testing.T) {
	for name, want := range map[string]string{
		"go1.25.3":                                "Errorf",
		"go1.25.3 (Red Hat 1.25.3-1.el9)":         "Errorf",
		"go1.26.8":                                "errorf",
		"go1.26.8 (Red Hat 1.26.8-1.el9)":         "errorf",
		"go1.26.8 X:boringcrypto":                 "errorf",
		"go1.26rc1":                               "errorf",
		"devel go1.27-abcdef Mon Jan 5 10:00:00Z": "errorf",
	} {
		sources := map[string][]byte{
			"Errorf": []byte("package fmt\nfunc Errorf() { p.free() }"),
			"errorf": []byte("package fmt\nfunc errorf() { p.free() }"),
		}
		changed, _ := Build{GoVersion: name}.Apply("fmt", sources)
		if len(changed) != 1 || changed[0] != want {
			t.Errorf("%s: the hook is on %q, want %s", name, changed, want)
		}
	}
}
