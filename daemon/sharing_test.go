package daemon_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/client"
)

func TestMutedOriginMakesNoLaterOrigin(t *testing.T) {
	file, _ := filepath.Abs("testdata/values/main.go")
	for _, count := range []string{"3", "300"} { // the second is more than a history holds
		t.Run(count, func(t *testing.T) {
			u := dial(t, listen(t, program("values", count)), client.Dialer{})
			u.do(api.MethodStart, api.StartParams{Paused: true})
			u.do(api.MethodMute, api.Line{File: file, Line: 11})
			if m := u.do(api.MethodFind, find("plum 1")).Stop.Match; m.Line != 13 || m.Origin {
				t.Errorf("the match is %+v, want one on line 13 that is no origin", m)
			}
		})
	}
}

func TestMuteOfALineInAnEditor(t *testing.T) {
	file, _ := filepath.Abs("testdata/values/main.go")
	built, err := os.ReadFile(file)
	if err != nil {
		t.Fatal(err)
	}
	edited := "// Two\n// lines.\n" + string(built)
	u := dial(t, listen(t, program("values", "1")), client.Dialer{})
	u.do(api.MethodStart, api.StartParams{Paused: true})
	u.refused(api.MethodMute, api.MuteParams{Line: api.Line{File: file, Line: 1}, Source: edited}, api.CodeInvalidParams, "edited since the build")
	state := u.do(api.MethodMute, api.MuteParams{Line: api.Line{File: file, Line: 13}, Source: edited})
	if want := []api.Line{{File: file, Line: 11}}; !slices.Equal(state.Muted, want) {
		t.Errorf("muted %v, want %v", state.Muted, want)
	}
}
