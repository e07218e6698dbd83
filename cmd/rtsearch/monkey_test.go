package main

import (
	"slices"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/monkey"
)

func TestMonkeyOnPostgreSQL(t *testing.T) {
	t.Parallel()
	address := startPostgreSQL(t)
	_, folder, _ := strings.Cut(address, "host=")
	env := []string{"DATABASE_URL=" + address, "SOCKET=" + folder + "/.s.PGSQL.5432"}
	calls := events[monkey.Call](t, env, "call", "rtsearch monkey --json --allow $SOCKET --test --inducers database ./postgres -- -test.run /./customer1; test $? = 1")
	lines := strings.Split(read(t, subjects, "postgres", "postgres.go"), "\n")
	for _, way := range []string{"sql", "prepared", "pool", "named", "v4"} {
		if !slices.ContainsFunc(calls, func(c monkey.Call) bool {
			return strings.HasSuffix(lines[c.Line-1], "// "+way) && slices.Contains(c.Faults, agent.DatabaseError)
		}) {
			t.Errorf("%s has not failed, in %+v", way, calls)
		}
	}
}
