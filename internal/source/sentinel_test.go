package source

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
)

func TestOnlyMentions(t *testing.T) {
	// A comment lists the files in which the sentinel on its line is only mentioned.
	const src = `package p
func f() any {
	rows := []row{{"a", ErrFull}} // p.go p_test.go
	codes := map[int]error{
		507: ErrFull, // p.go p_test.go
	}
	fakes := []func() error{func() error { return ErrFull }}
	check(t, err, ErrFull) // p_test.go
	err = &OpError{Err: ErrFull} // p_test.go
	return []error{ErrFull}
}`
	for _, name := range []string{"p.go", "p_test.go"} {
		path := filepath.Join(t.TempDir(), name)
		if err := os.WriteFile(path, []byte(src), 0o600); err != nil {
			t.Fatal(err)
		}
		syntax, err := Parse(path)
		if err != nil {
			t.Fatal(err)
		}
		for i, line := range strings.Split(src, "\n") {
			column := strings.Index(line, "ErrFull") + 1
			if want := strings.Contains(line, name); column > 0 && syntax.OnlyMentions(i+1, column) != want {
				t.Errorf("%s: OnlyMentions(%q) = %v", name, line, !want)
			}
		}
	}
}
