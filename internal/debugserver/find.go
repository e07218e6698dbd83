//go:build unix

package debugserver

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
)

// pathVariable is Delve's environment variable for the path of debugserver.
const pathVariable = "DELVE_DEBUGSERVER_PATH"

// inFrameworks is the path of debugserver in a folder of frameworks.
const inFrameworks = "LLDB.framework/Versions/A/Resources/debugserver"

// permissionAdvice says how to get the permission that macOS asks for before a process may debug another.
const permissionAdvice = "run 'sudo DevToolsSecurity -enable', and make sure that you are in the group _developer"

var errMissing = errors.New("pausing a program needs Xcode's command line tools; install them with 'xcode-select --install'")

// environment guards pathVariable, which names the placeholder during [Server.Connect].
var environment sync.Mutex

// find returns the command that runs debugserver, without its arguments. It looks where Delve would.
func find() ([]string, error) {
	if isTranslated() {
		return nil, errors.New("this rtsearch is built for Intel Macs, and cannot pause a program under Rosetta; install the one for arm64")
	}
	environment.Lock()
	chosen := os.Getenv(pathVariable)
	environment.Unlock()
	path, err := lookPath(chosen)
	if err != nil {
		return nil, err
	}
	path, err = filepath.Abs(path) // debugserver runs in the program's folder
	return append(nativePrefix(), path), err
}

// lookPath returns the path of debugserver. chosen is the value of pathVariable.
func lookPath(chosen string) (string, error) {
	if chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s is %q, which is no executable", pathVariable, chosen)
		}
		return path, nil
	}
	for _, name := range []string{"debugserver", "/Library/Developer/CommandLineTools/Library/PrivateFrameworks/" + inFrameworks} {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	developerDir, err := exec.Command("xcode-select", "--print-path").Output()
	if err != nil {
		return "", errMissing
	}
	path, err := exec.LookPath(filepath.Join(strings.TrimSpace(string(developerDir)), "../SharedFrameworks", inFrameworks))
	if err != nil {
		return "", errMissing
	}
	return path, nil
}

// Check returns an error that says what to do, if debugserver is known not to work here. It is quick enough to precede a build.
func Check() error {
	if _, err := find(); err != nil {
		return err
	}
	// Without Developer mode, macOS asks for a password in a window, which a remote login does not have.
	if os.Getenv("SSH_CONNECTION") == "" {
		return nil
	}
	status, _ := exec.Command("DevToolsSecurity", "-status").Output() // Without that tool, the launch will tell.
	if !bytes.Contains(status, []byte("disabled")) || mayDebug() {
		return nil
	}
	return errors.New("pausing a program in a remote login needs Developer mode; " + permissionAdvice)
}

// mayDebug finds out by trial whether debugserver gets its permission, which other settings than
// Developer mode can give too. The program of the trial is this executable, and runs no instruction.
func mayDebug() bool {
	self, err := os.Executable()
	if err != nil {
		return false
	}
	server, err := Launch(exec.Command(self), nil)
	if err != nil {
		return false
	}
	_, _ = server.conn.Write(frame([]byte("k"))) // This asks debugserver to kill the program and to exit.
	server.awaitExit()
	server.Close()
	return true
}
