package mutate

import (
	"context"
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
)

// journalFile returns the path of the journal in a folder.
func journalFile(t *testing.T, dir string) string {
	t.Helper()
	files, err := filepath.Glob(filepath.Join(dir, "*"))
	if err != nil || len(files) != 1 {
		t.Fatalf("the folder has the files %q, with the error %v", files, err)
	}
	return files[0]
}

func TestInterruptedRunIsResumed(t *testing.T) {
	t.Parallel()
	s := sharedSubject(t, "reuse")
	const doneBeforeInterrupt = 3
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	_, err := s.tryRun(ctx, Config{Parallel: 1, Progress: func(p Progress) {
		if p.Done == doneBeforeInterrupt {
			if p.Remaining <= 0 {
				t.Errorf("there is no estimate of the remaining time in %+v", p)
			}
			interrupt()
		}
	}})
	if !errors.Is(err, context.Canceled) {
		t.Fatalf("the interrupted run returns %v", err)
	}
	// A run that is killed can leave half a line.
	file := journalFile(t, s.cache)
	must(t, os.WriteFile(file, []byte(readFile(t, file)+`{"id":"half`), 0o666))

	resumed := Count(s.run(Config{}).Mutants)
	if resumed.Reused != doneBeforeInterrupt {
		t.Errorf("the resumed run has %+v", resumed)
	}
	again := Count(s.run(Config{}).Mutants)
	if again.Reused != again.Killed+again.Survived {
		t.Errorf("the run after that has %+v", again)
	}
	fresh := Count(s.run(Config{Fresh: true}).Mutants)
	if fresh.Reused != 0 || fresh.Killed != resumed.Killed || fresh.Survived != resumed.Survived {
		t.Errorf("a fresh run has %+v, and the resumed run %+v", fresh, resumed)
	}
}

func TestJournalKeepsOnlyTheLastEntryOfAMutant(t *testing.T) {
	c := &campaign{config: Config{Cache: t.TempDir()}}
	j := c.openJournal()
	for _, status := range []Status{Survived, TimedOut, Survived, Killed} {
		j.add(journalEntry{ID: "a", Result: Result{Status: status}})
	}
	j.add(journalEntry{ID: "b", Result: Result{Status: LeftOut}})
	j.close()
	must(t, j.err)

	j = c.openJournal()
	defer j.close()
	must(t, j.err)
	if len(j.earlier) != 1 || j.earlier["a"].Status != Killed {
		t.Errorf("the entries are %+v", j.earlier)
	}
	if text := readFile(t, journalFile(t, c.config.Cache)); strings.Count(text, "\n") != 1 {
		t.Errorf("the file has not been compacted:\n%s", text)
	}
}
