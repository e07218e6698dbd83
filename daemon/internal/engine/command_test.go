package engine

import (
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestWarningOfNoProcessNamesTheLikelyCause(t *testing.T) {
	for _, test := range []struct {
		exit api.Exit
		left []string
		want string
	}{
		{api.Exit{}, nil, api.NoProbedProcess},
		{api.Exit{Code: 130}, nil, api.NoProbedProcess},
		{api.Exit{Code: 2}, nil, "before the command failed"},
		{api.Exit{}, []string{"bin/shop"}, "start it with 'rtsearch exec' too"},
	} {
		if got := explainNoProcess(&test.exit, test.left); !strings.Contains(got, test.want) {
			t.Errorf("after %+v, with %q left, the warning is %q; want %q", test.exit, test.left, got, test.want)
		}
	}
}
