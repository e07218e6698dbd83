package explain_test

import (
	"errors"
	"net"
	"path/filepath"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/explain"
)

func refusedProgram(args ...string) explain.Config {
	config := failing("Hello, world!\n", args...)
	config.Package = "./testdata/refused"
	return config
}

// listen returns the address of a server that the program has not started.
func listen(t *testing.T) string {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = listener.Close() })
	return listener.Addr().String()
}

func TestHarmlessRefusalBlocksNoExplanation(t *testing.T) {
	for action, target := range map[string]string{"metrics": listen(t), "log": filepath.Join(t.TempDir(), "log")} {
		t.Run(action, func(t *testing.T) {
			if report := until(t, "generalising", refusedProgram(action, target)); report.Smallest != "!" || len(report.Refusals) != 1 {
				t.Errorf("got %+v", report)
			}
		})
	}
}

func TestRefusalOfFailingRunsAloneIsNotExplained(t *testing.T) {
	_, err := explain.Run(t.Context(), refusedProgram("database", listen(t)))
	if _, ok := errors.AsType[*explain.RefusedError](err); !ok {
		t.Errorf("got %v", err)
	}
}
