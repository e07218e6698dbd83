package main

import (
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/mutate"
)

func TestMutateOnPostgreSQL(t *testing.T) {
	t.Parallel()
	env := []string{"DATABASE_URL=" + startPostgreSQL(t)}
	for _, way := range []string{"prepared", "pool", "named", "batch", "v4", "gorm"} {
		mutants := events[mutate.Mutant](t, env, "mutant", "rtsearch mutate --json --in-place --operators sql-comparison ./postgres -- -test.run /"+way+"/customer1")
		if len(mutants) != 1 || mutants[0].Commands == nil || mutants[0].KilledBy != "TestSales/"+way+"/customer1" {
			t.Errorf("%s: got %+v", way, mutants)
		}
	}
}
