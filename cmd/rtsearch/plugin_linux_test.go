package main

import (
	"fmt"
	"path/filepath"
	"strings"
	"testing"
)

func TestAttachSearchesAPluginThatIsLoadedAlready(t *testing.T) {
	w := newWorkplace(t, "testdata/pluginhost")
	dir := t.TempDir()
	w.run("build", "-o", filepath.Join(dir, "host"))
	w.run("build", "--buildmode", "plugin", "-o", filepath.Join(dir, "greet.so"), "./greet")
	host := w.echo(filepath.Join(dir, "host"))
	w.detach("attach", host.pid())
	_, _ = fmt.Fprintln(host.input)

	for _, search := range []struct{ text, want string }{
		{"welcome 5", "greet.go:10:2: match in example.com/host/greet.Greet via fmt.Fprintln"},
		{"welcome", "greet.go:10:27: match in example.com/host/greet.Greet"},
	} {
		if output := w.run("find", search.text); !strings.Contains(output, search.want) {
			t.Errorf("find %q says:\n%s", search.text, output)
		}
	}
}
