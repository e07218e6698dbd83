package instrument_test

import (
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/instrument"
)

func TestMain(m *testing.M) {
	instrument.Intercept()
	os.Exit(m.Run())
}
