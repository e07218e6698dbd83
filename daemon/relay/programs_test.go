package relay

import (
	"maps"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestProgramsOfSeveralModulesGetNamesThatDiffer(t *testing.T) {
	named := nameUniquely([]api.Endpoint{
		{Name: "api", Daemon: 1, Via: "env"},
		{Name: "api", Daemon: 4},
		{Name: "api", Daemon: 3},
		{Name: "api-2", Daemon: 5},
	})
	daemons := make(map[string]int)
	for name, endpoint := range named {
		daemons[name] = endpoint.Daemon
	}
	if want := map[string]int{"api": 3, "api-2": 5, "api-3": 4, "api-4": 1}; !maps.Equal(daemons, want) {
		t.Errorf("the names stand for the daemons %v, want %v", daemons, want)
	}
}
