package instrument

// This file decides what to do about the user's release of Go. One that is newer than rtsearch knows
// is tried. Package toolexec checks what rtsearch assumes of it, and passes the advice from here on if something fails.

import (
	"cmp"
	"fmt"
	"go/version"
	"os"
	"runtime"

	"github.com/rtsearch/rtsearch/instrument/internal/gocmd"
	"github.com/rtsearch/rtsearch/instrument/internal/hook"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// The releases of Go that the rewriter, the hooks and the embedded Delve are known to fit.
const (
	oldestGo = "go1.25"
	newestGo = "go1.27"

	newestDebuggable = "go1.28"
	// Go 1.28 has moved the pointer to the running goroutine on Windows, and Delve still looks in the old place.
	newestDebuggableOnWindows = "go1.27"
)

// NewestGo returns the newest release of Go that this executable knows in full, such as "go1.27".
func NewestGo() string {
	t := toolchain{builtWith: runtime.Version(), goos: runtime.GOOS}
	return older(t.newestProbed(), t.newestDebuggable())
}

// A toolchain holds what decides whether rtsearch can work with the user's Go.
type toolchain struct {
	version   string // the user's, as "go env GOVERSION" prints it
	goLine    string // the oldest version that the user's module allows, such as "go1.26.0"; empty if that is not known
	builtWith string // the version that has built rtsearch
	goos      string // the system that rtsearch runs on
}

// goDirective matches the go line of a go.mod or a go.work, and captures its version.
var goDirective = lazy.Regexp(`(?m)^\s*go\s+(1[\w.]*)`)

// newToolchain returns the toolchain that some settings select.
func newToolchain(settings gocmd.Settings) toolchain {
	t := toolchain{version: settings.GOVERSION, builtWith: runtime.Version(), goos: runtime.GOOS}
	for _, path := range []string{settings.GOMOD, settings.GOWORK} { // the line of a workspace is never the older
		text, _ := os.ReadFile(path) // there may be no such file
		if groups := goDirective().FindSubmatch(text); groups != nil {
			t.goLine = "go" + string(groups[1])
		}
	}
	return t
}

func older(a, b string) string {
	if version.Compare(a, b) < 0 {
		return a
	}
	return b
}

// newestProbed returns the newest release whose code is sure to get its probes and hooks.
// The parser and the type checker in rtsearch are those of the release that has built it.
func (t toolchain) newestProbed() string { return older(newestGo, hook.Release(t.builtWith)) }

// newestDebuggable returns the newest release whose programs Delve is known to read.
func (t toolchain) newestDebuggable() string {
	if t.goos == "windows" {
		return newestDebuggableOnWindows
	}
	return newestDebuggable
}

func (t toolchain) isNewerThan(release string) bool {
	return version.Compare(hook.Release(t.version), release) > 0
}

// checkAge returns an error if the toolchain is too old.
func (t toolchain) checkAge() error {
	if version.Compare(hook.Release(t.version), oldestGo) < 0 {
		return fmt.Errorf("%s is too old: rtsearch needs %s or later; upgrade Go, or set GOTOOLCHAIN=%s.0", t.version, oldestGo, oldestGo)
	}
	return nil
}

// advice returns what to tell the user if a part of the build fails, or "" if the toolchain is one that rtsearch knows.
func (t toolchain) advice() string {
	known := t.newestProbed()
	if !t.isNewerThan(known) {
		return ""
	}
	upgrade := "install a newer rtsearch"
	if name := toolchainName().FindString(t.version); name != "" && !t.isNewerThan(newestGo) {
		upgrade = "install an rtsearch that was built with " + name
	}
	return fmt.Sprintf("this rtsearch knows Go only up to %s, and the toolchain is %s; %s", known, t.version, t.remedy(known, upgrade))
}

// checkDebugger returns an error if Delve cannot debug the toolchain's programs, or a warning if that is in doubt.
func (t toolchain) checkDebugger() (warning string, _ error) {
	known := t.newestDebuggable()
	if !t.isNewerThan(known) {
		return "", nil
	}
	remedy := t.remedy(older(known, t.newestProbed()), "install a newer rtsearch")
	if t.goos == "windows" {
		return "", fmt.Errorf("on Windows, this rtsearch cannot pause a program from %s, though where and trace work; %s", t.version, remedy)
	}
	return fmt.Sprintf("the debugger knows Go only up to %s, so stacks and variables may be wrong with %s; %s", known, t.version, remedy), nil
}

// toolchainName matches the part of a version that is the name of a toolchain which the go command can download.
var toolchainName = lazy.Regexp(`go1\.\d+(\.\d+|rc\d+)`)

// remedy says how to get a toolchain of a release that rtsearch knows, if the module allows one. upgrade is the other way out.
func (t toolchain) remedy(known, upgrade string) string {
	if version.Compare(version.Lang(t.goLine), known) > 0 {
		return fmt.Sprintf("the module needs %s, so %s", t.goLine, upgrade)
	}
	// The toolchain that has built rtsearch is sure to exist, and so are the earlier releases and the one that a go line names.
	var name string
	if hook.Release(t.builtWith) == known {
		name = toolchainName().FindString(t.builtWith)
	}
	name = cmp.Or(name, known+".0")
	if version.Compare(t.goLine, name) > 0 {
		name = t.goLine
	}
	return fmt.Sprintf("set GOTOOLCHAIN=%s, or %s", name, upgrade)
}

// CheckDebugger returns an error if the debugger cannot work with the release
// of Go that has built the series. If that is in doubt, it adds to [Series.Warnings].
func (s *Series) CheckDebugger() error {
	first := s.Binaries[0]
	warning, err := first.toolchain.checkDebugger()
	if warning != "" {
		first.Table.Warn(warning)
	}
	return err
}

// ExplainLaunch returns the result of a launch under the debugger. If that is an error,
// and the debugger does not know the series's release of Go, it adds the likely cause.
func (s *Series) ExplainLaunch(err error) error {
	warning, _ := s.Binaries[0].toolchain.checkDebugger()
	if err == nil || warning == "" {
		return err
	}
	return fmt.Errorf("%w; %s", err, warning)
}
