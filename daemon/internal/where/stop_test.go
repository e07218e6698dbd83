package where

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestRecordIsNotReadForAMatchThatIsNoLongerTheLatest(t *testing.T) {
	record := filepath.Join(t.TempDir(), "record")
	if err := os.WriteFile(record, []byte("damaged"), 0o600); err != nil {
		t.Fatal(err)
	}
	run := NewRun(&api.Program{Record: record}, Options{})
	stop := &api.Stop{Match: &api.Match{Type: "string", Value: "tea", End: 3}}
	earlier := run.At(stop, nil, nil, 1)
	latest := run.At(stop, nil, nil, 1)

	const goneOn = "gone on to another match"
	if _, err := earlier.Behind(t.Context()); err == nil || !strings.Contains(err.Error(), goneOn) {
		t.Errorf("for the earlier match, the error is %v, want %q", err, goneOn)
	}
	if _, err := latest.Behind(t.Context()); err == nil || strings.Contains(err.Error(), goneOn) {
		t.Errorf("for the latest match, the error is %v, want one about the record", err)
	}
}
