//go:build unix

// These tests put shell scripts in the place of the other machine. cmd/rtsearch has the tests with real containers.

package relay

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func script(t *testing.T, text string) Config {
	return Config{Command: []string{"sh", "-c", text, "sh"}, Dir: t.TempDir()}
}

// greet returns a command that greets as a revision of the inner end.
func greet(revision int, more string) string {
	return fmt.Sprintf(`echo '%s{"revision":%d,"version":"v9"%s}';`, greetingPrefix, revision, more)
}

func TestFailuresNameTheirCause(t *testing.T) {
	for text, want := range map[string]string{
		`echo 'No such container: shop' >&2; exit 1`:      "sh has ended (exit status 1): No such container: shop",
		`echo 'executable file not found'; exit 126`:      "cannot start rtsearch there (executable file not found); if it is not on the PATH",
		`echo "rtsearch: there is no command \"$2\"" >&2`: "the rtsearch there is too old",
		`echo 'pods "relay" not found' >&2; exit 1`:       `sh has ended (exit status 1): pods "relay" not found`,
		`exec yes`:                                         "has written over 1 MiB",
		greet(api.Revision-1, "") + "exec cat":             `"v9", is older than this one`,
		greet(api.Revision+1, "") + "exec cat":             `"v9", is newer than this one`,
		greet(api.Revision, `,"terminal":true`):            "leave out -t",
		greet(api.Revision, "") + "echo Welcome; exec cat": "is not from rtsearch alone",
		greet(api.Revision, "") + `read l; echo '{"channel":1,"close":true,"message":["a","b"]}'; read l`: `2 programs are running there`,
	} {
		if _, err := Listen(t.Context(), script(t, text), ""); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s\n gives %v, want %q", text, err, want)
		}
	}
	_, err := Dial(t.Context(), Config{Command: []string{"no-such-docker"}})
	if want := "cannot run no-such-docker: executable file not found in $PATH"; err == nil || err.Error() != want {
		t.Errorf("a missing command gives %v", err)
	}
}

func TestCommandThatAsksIsReportedAndEnded(t *testing.T) {
	t.Parallel()
	config := script(t, `echo $$ >pid; printf 'Password: ' >&2; exec tail -f /dev/null`)
	ctx, cancel := context.WithCancelCause(t.Context())
	config.Waiting = func(said string) { cancel(fmt.Errorf("it says %s", said)) }
	if _, err := Dial(ctx, config); err == nil || err.Error() != "it says Password:" {
		t.Fatalf("Dial gives %v", err)
	}
	text, _ := os.ReadFile(filepath.Join(config.Dir, "pid"))
	if pid, err := strconv.Atoi(strings.TrimSpace(string(text))); err != nil || syscall.Kill(pid, 0) == nil {
		t.Errorf("process %q lives on", text)
	}
}

func TestOtherMachineCannotCommandAClient(t *testing.T) {
	config := script(t, greet(api.Revision, "")+`
		state='{"jsonrpc":"2.0","method":"state","params":{"daemon":1}}'
		while read -r line; do
			echo "$line" >>received
			channel=${line#*:}; channel=${channel%%,*}
			send() { echo "{\"channel\":$channel,\"message\":$1}"; }
			case $line in
			*'"programs"'*) echo '{"channel":1,"close":true,"message":["shop"]}';;
			*'"api"'*) send "$state";;
			*'"dap"'*)
				send '{"type":"request","command":"runInTerminal"}'
				send '{"type":"response","Type":"request","command":"runInTerminal"}'
				send '{"type":"event","event":"process","body":{"systemProcessId":1}}'
				send '{"type":"event","event":"initialized"}';;
			*'"method"'*) send '{"id":1,"result":{"daemon":1}}';;
			*'"close"'*) echo "$line";;
			esac
		done`)
	proxy, err := Listen(t.Context(), config, "")
	if err != nil {
		t.Fatal(err)
	}
	defer proxy.Close()

	ws, err := client.Dialer{}.DialDAP(t.Context(), proxy.Endpoint)
	if err != nil {
		t.Fatal(err)
	}
	defer ws.Close()
	if _, first, err := ws.ReadMessage(); err != nil || !strings.Contains(string(first), "initialized") {
		t.Errorf("an editor first gets %s, %v", first, err)
	}

	c, err := client.Dialer{}.Dial(t.Context(), proxy.Endpoint)
	if err != nil {
		t.Fatal(err)
	}
	if state, err := c.Do(t.Context(), api.MethodOwn, nil); err != nil || state.Daemon != os.Getpid() || c.State().Daemon != os.Getpid() {
		t.Errorf("a client gets %+v, %v", state, err)
	}
	c.Close()
	<-proxy.Done()
	if received, _ := os.ReadFile(filepath.Join(config.Dir, "received")); strings.Contains(string(received), `"own"`) || !proxy.OwnerHasLeft() {
		t.Errorf("the client has not owned the proxy alone:\n%s", received)
	}

	proxy.Endpoint.Token = "wrong"
	if _, err := (client.Dialer{}).Dial(t.Context(), proxy.Endpoint); err == nil {
		t.Error("the proxy needs no token")
	}
}
