package intercept

// The fallback has to be named in GOFLAGS. But that variable must not be added to an environment which lacks
// it: make would then skip a line such as "GOFLAGS ?= -tags=x", and would export a GOFLAGS that the Makefile
// keeps for itself. So the flag goes into a copy of the file that "go env -w" writes, and GOENV names the copy.

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rogpeppe/go-internal/renameio" //nolint:staticcheck // its successor does not build on Windows

	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// Apply returns env with the wrapper and the fallback in it, in the place of those of any other interception.
func (f *Folder) Apply(env []string) []string {
	env = f.ApplyFallback(env)
	path := environ.Get(env, "PATH")
	if _, err := environ.LookPath(env, "go"); err != nil || f.GoCommand == "" {
		return env
	}
	return environ.With(env, "PATH="+f.wrapperDir()+string(filepath.ListSeparator)+path)
}

// ApplyFallback is like [Folder.Apply], but leaves the wrapper out.
func (f *Folder) ApplyFallback(env []string) []string {
	env = Remove(env)
	if flags := environ.Get(env, "GOFLAGS"); flags != "" { // the variable hides the file's value
		return environ.With(env, "GOFLAGS="+flags+f.fallbackFlag())
	}
	if f.SetsGOENV && environ.Get(env, "GOENV") == f.UserGOENV {
		return environ.With(env, "GOENV="+f.settingsCopy())
	}
	return env
}

// Remove returns env as it was before any interception was applied to it.
func Remove(env []string) []string {
	env = environ.With(env)
	dirs := filepath.SplitList(environ.Get(env, "PATH"))
	others := slices.DeleteFunc(slices.Clone(dirs), func(dir string) bool { return folderOfWrapper(dir) != nil })
	if len(others) < len(dirs) {
		env = environ.With(env, "PATH="+strings.Join(others, string(filepath.ListSeparator)))
	}
	if flags := environ.Get(env, "GOFLAGS"); fallbackField().MatchString(flags) {
		env = restore(env, "GOFLAGS", fallbackField().ReplaceAllString(flags, ""))
	}
	settings := environ.Get(env, "GOENV")
	if f, err := Open(filepath.Dir(settings)); err == nil && settings == f.settingsCopy() {
		env = restore(env, "GOENV", f.UserGOENV)
	}
	return env
}

// restore sets a variable, or removes it if the value is empty.
func restore(env []string, name, value string) []string {
	if value == "" {
		return environ.Without(env, name)
	}
	return environ.With(env, name+"="+value)
}

// fallbackField matches each result of [Folder.fallbackFlag].
var fallbackField = lazy.Regexp(` ?(-toolexec=\S*` + FallbackName + `(\.exe)?|"-toolexec='[^']*` + FallbackName + `(\.exe)?'")`)

// fallbackFlag returns what to append to GOFLAGS. It has quotes only if it must, since scripts paste GOFLAGS into commands.
func (f *Folder) fallbackFlag() string {
	switch path := f.fallback(); {
	case strings.ContainsAny(path, "'\"\n"):
		return "" // GOFLAGS has no way to spell the path
	case strings.ContainsAny(path, " \t"):
		return ` "-toolexec='` + path + `'"`
	default:
		return " -toolexec=" + path
	}
}

// IsFallbackFlag reports whether an argument of the go command names the fallback, as after "go build $(GOFLAGS)".
func IsFallbackFlag(arg string) bool {
	return strings.HasPrefix(arg, "-toolexec=") && strings.Contains(arg, FallbackName)
}

func (f *Folder) settingsCopy() string { return filepath.Join(f.Path, "env") }

// flagsSetting matches the line that sets GOFLAGS in a file of the go command's settings.
var flagsSetting = lazy.Regexp(`(?m)^GOFLAGS=(.*)$`)

// CopySettings writes the copy of the file in which "go env -w" keeps the user's settings.
func (f *Folder) CopySettings() error {
	settings, _ := os.ReadFile(f.userSettings()) // most users have no such file
	var flags []byte
	for _, groups := range flagsSetting().FindAllSubmatch(settings, -1) {
		flags = groups[1]
	}
	return renameio.WriteFile(f.settingsCopy(), fmt.Appendf(nil, "%s\nGOFLAGS=%s%s\n", settings, flags, f.fallbackFlag()))
}

// userSettings returns the path of the file in which "go env -w" keeps the user's settings, or "" if there is none.
func (f *Folder) userSettings() string {
	if f.UserGOENV == "off" {
		return ""
	}
	if f.UserGOENV != "" {
		return f.UserGOENV
	}
	dir, err := os.UserConfigDir()
	if err != nil {
		return ""
	}
	return filepath.Join(dir, "go", "env")
}
