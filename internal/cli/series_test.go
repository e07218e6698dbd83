package cli

import (
	"context"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
)

func TestSeriesThatIsEndedBetweenPackagesKeepsTheirFailure(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	codes, runs := []int{1, 0, 0}, 0
	series := &instrument.Series{Binaries: make([]*instrument.Binary, len(codes))}
	exit, err := runSeries(ctx, series, nil, nil, func(*instrument.Binary) (api.Exit, error) {
		runs++
		if runs == 2 {
			cancel()
		}
		return api.Exit{Code: codes[runs-1]}, nil
	})
	if want := (api.Exit{Code: 1, Stopped: true}); err != nil || *exit != want || runs != 2 {
		t.Errorf("after %d runs, got %+v, %v; want %+v after 2", runs, exit, err, want)
	}
}
