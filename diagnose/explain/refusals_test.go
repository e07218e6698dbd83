package explain

import (
	"errors"
	"net"
	"path/filepath"
	"testing"
)

// refusedConfig returns a configuration in which testdata/refused tries an action that the sandbox refuses.
func refusedConfig(action, target string) Config {
	return stdinConfig("./testdata/refused", "Hello, world!\n", action, target)
}

// listen returns the address of a server that the program has not started.
func listen(t *testing.T) string {
	t.Helper()
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func TestHarmlessRefusalDoesNotHideTheFailure(t *testing.T) {
	for action, target := range map[string]string{"metrics": listen(t), "log": filepath.Join(t.TempDir(), "log")} {
		t.Run(action, func(t *testing.T) {
			report := runUntilShrunk(t, newTestAnalysis(t, refusedConfig(action, target)))
			if report.Smallest != "!" || len(report.Refusals) != 1 {
				t.Errorf(`got %+v, want the smallest input "!" and one refusal`, report)
			}
		})
	}
}

func TestFailureThatARefusalMayCauseIsAnError(t *testing.T) {
	_, err := newTestAnalysis(t, refusedConfig("database", listen(t))).run(t.Context())
	if _, ok := errors.AsType[*RefusedError](err); !ok {
		t.Errorf("got the error %v, want a *RefusedError", err)
	}
}
