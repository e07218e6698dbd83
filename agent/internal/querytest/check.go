package querytest

import (
	"flag"
	"fmt"
	"testing"

	"pgregory.net/rapid"
)

// Check tests a property in some rounds of [rapid.Check], each of which tries 100 cases. Under "go test -short"
// there is one round, which package rapid cuts to 20 cases.
//
// Each round has a fixed seed, so a test tries the same cases in every run. The fuzz tests try
// new cases, and so does the flag -rapid.seed, with which there is one round that has the given seed.
// Check sets that flag while it runs, so tests that call it must not be parallel.
func Check(t *testing.T, rounds int, property func(*rapid.T)) {
	t.Helper()
	seed := flag.Lookup("rapid.seed").Value
	if seed.String() != "0" {
		rapid.Check(t, property)
		return
	}
	setSeed := func(n uint64) {
		if err := seed.Set(fmt.Sprint(n)); err != nil {
			t.Fatal(err)
		}
	}
	defer setSeed(0)
	if testing.Short() {
		rounds = 1
	}
	for round := range uint64(rounds) {
		// The cases of a round have the seeds that follow the round's own, so the rounds' seeds are far apart.
		setSeed((round + 1) << 32)
		rapid.Check(t, property)
	}
}
