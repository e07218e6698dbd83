package shell_test

import (
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/internal/shell"
)

func TestSplit(t *testing.T) {
	joined := []string{"ssh", "", "a b", `it's "$(id)" \`, "é|"}
	for line, want := range map[string][]string{
		shell.Join(joined...):          joined,
		"  docker exec\t-i app ":       {"docker", "exec", "-i", "app"},
		`ssh -o "A \"b\" c" my\ host`:  {"ssh", "-o", `A "b" c`, "my host"},
		`C:\bin\plink.exe "C:\a b\id"`: {`C:\bin\plink.exe`, `C:\a b\id`},
		`ssh "host`:                    nil,
		`ssh $HOST`:                    nil,
		`cd app && docker exec`:        nil,
	} {
		if got, err := shell.Split(line); !slices.Equal(got, want) || (err != nil) != (want == nil) {
			t.Errorf("Split(%q) = %q, %v; want %q", line, got, err, want)
		}
	}
}
