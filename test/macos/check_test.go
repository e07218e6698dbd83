//go:build linux || darwin

package macos

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestMissingDebuggerIsNamedBeforeTheBuild(t *testing.T) {
	u := newUser(t)
	u.needStandIn("a Mac that runs the tests has the debugger")
	tools := t.TempDir()
	script := "#!/bin/sh\necho Developer mode is currently disabled.\n"
	must(t, os.WriteFile(filepath.Join(tools, "DevToolsSecurity"), []byte(script), 0o700))
	disabled := []string{"PATH=" + tools + ":" + os.Getenv("PATH"), "SSH_CONNECTION=::1 50000 ::1 22"}
	broken := t.TempDir() // A build would give another error.
	must(t, os.WriteFile(filepath.Join(broken, "go.mod"), []byte("module broken\n"), 0o600))
	must(t, os.WriteFile(filepath.Join(broken, "main.go"), []byte("package main\n\nfunc main() { missing() }\n"), 0o600))

	for want, env := range map[string][]string{
		"xcode-select --install": {"DELVE_DEBUGSERVER_PATH="},
		"which is no executable": {"DELVE_DEBUGSERVER_PATH=" + filepath.Join(tools, "absent")},
		"needs Developer mode":   append([]string{"DEBUGSERVER_REFUSE=1"}, disabled...),
	} {
		cmd := u.command("find", lastText)
		cmd.Dir, cmd.Env = broken, append(cmd.Env, env...)
		if output := u.output(cmd, 2); !strings.Contains(output, want) || strings.Count(output, "\n") != 1 {
			t.Errorf("want one line with %q, got:\n%s", want, output)
		}
	}

	allowedOtherwise := u.find("", "print")
	allowedOtherwise.Env = append(allowedOtherwise.Env, disabled...)
	u.output(allowedOtherwise, 0)

	refused := u.find("", "print")
	refused.Env = append(refused.Env, "DEBUGSERVER_REFUSE=1")
	u.wantAll(u.output(refused, 2), "cannot start the program", "DevToolsSecurity -enable")
}

func TestWhereNeedsNoDebugger(t *testing.T) {
	u := newUser(t)
	cmd := u.command("where", "--exec", u.subject, "to output", "--", "print")
	cmd.Env = append(cmd.Env, "DELVE_DEBUGSERVER_PATH="+filepath.Join(u.home, "absent"))
	u.wantAll(u.output(cmd, 0), `fmt.Println("to output")`)
}
