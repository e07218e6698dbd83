package gocmd

// The go command applies a flag in GOFLAGS to each subcommand that knows the flag. A user's -json, -n or -u would thus
// change what rtsearch's own go commands print and do. Only the flags that decide what a binary holds are meant for those.

import (
	"slices"
	"strings"
)

// disturbingFlags are the flags that have no bearing on what a binary holds, or on which tests are run.
var disturbingFlags = slices.Concat(
	// These change what a build prints or keeps, or whether it happens.
	strings.Fields("json n v work x o c exec debug-actiongraph debug-runtime-trace debug-trace"),
	// These make go test write files into the package's folder, or do something other than test.
	strings.Fields(`artifacts blockprofile coverprofile cpuprofile memprofile mutexprofile outputdir trace bench fuzz list`),
	// These change what go list reports.
	strings.Fields("compiled deps e export f find m retracted reuse test u versions"),
	// These change what go get and go mod edit do.
	strings.Fields("d fix fmt insecure print t tool"),
)

// QuietEnv returns the entries of an environment in which GOFLAGS lacks the disturbing flags. There are none if it has none.
// A flag on the command line could not do instead, because some flags have an effect whatever their value is.
func (s Settings) QuietEnv() []string {
	fields := quotedField.FindAllString(s.GOFLAGS, -1)
	kept := slices.DeleteFunc(slices.Clone(fields), func(field string) bool {
		name, _, _ := cutFlag(Split(field)[0])
		return slices.Contains(disturbingFlags, strings.TrimPrefix(name, "test."))
	})
	if len(kept) == len(fields) {
		return nil
	}
	// The space keeps the value from being empty, which would leave the value of "go env -w" in force.
	return []string{"GOFLAGS= " + strings.Join(kept, " ")}
}
