package recordfile

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"unsafe"

	"github.com/edsrzf/mmap-go"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument/match"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func create(t *testing.T) (path string) {
	path = filepath.Join(t.TempDir(), "record")
	must(t, Create(path))
	return path
}

// join makes the test's own process write to a new record. It must write nothing after the test, until it has joined another.
func join(t *testing.T) (path string) {
	path = create(t)
	f, err := os.OpenFile(path, os.O_RDWR, 0)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	memory, err := mmap.Map(f, mmap.RDWR, 0)
	must(t, err)
	t.Cleanup(func() { must(t, memory.Unmap()) }) // Windows cannot remove a mapped file
	record.Join(&(*layout)(unsafe.Pointer(&memory[0])).Contents, 0, 0, []string{"test"})
	return path
}

func texts(r *Record, kind record.Kind) (all []string) {
	for _, e := range r.Entries {
		if e.Kind == kind {
			all = append(all, e.Text)
		}
	}
	return all
}

func TestABusySiteIsLimitedAndAQuietOneIsNot(t *testing.T) {
	const busy, quiet, evaluations = 1, 2, 100_000
	path := join(t)
	for i := range evaluations {
		if record.Due(busy) {
			record.AddValue(busy, "value ", fmt.Sprint(i))
		}
	}
	if record.Due(quiet) {
		record.AddValue(quiet, "rare")
	}
	r, err := Read(path)
	must(t, err)
	values := texts(r, record.Value)
	if len(values) < 100 || len(values) > evaluations/10 || values[0] != "value 0" || values[len(values)-1] != "rare" {
		t.Errorf("the record has %d values, from %q to %q", len(values), values[0], values[len(values)-1])
	}
	if !r.LacksValues || r.LacksOutput {
		t.Errorf("the record lacks values: %v, and output: %v", r.LacksValues, r.LacksOutput)
	}
	last := &r.Entries[len(r.Entries)-1]
	if stack := r.Stack(last); !slices.ContainsFunc(stack, func(f match.Frame) bool { return strings.HasSuffix(f.Function, t.Name()) }) {
		t.Errorf("the stack %v lacks the test", stack)
	}
}

// Each text here repeats one letter, so an entry that was read while a writer overwrote it would have two.
func TestARingIsReadWholeWhileItIsOverwritten(t *testing.T) {
	path := join(t)
	var writer sync.WaitGroup
	done := make(chan struct{})
	writer.Go(func() {
		defer close(done)
		for i := range 4000 {
			record.AddWritten(t, record.Stdout, strings.Repeat(string(rune('a'+i%26)), 20_000+i))
		}
		record.AddWritten(t, record.Stdout, "z")
	})
	defer writer.Wait()
	for ended := false; !ended; {
		select {
		case <-done:
			ended = true
		default:
		}
		r, err := Read(path)
		must(t, err)
		written := texts(r, record.Written)
		for _, text := range written {
			if strings.Count(text, text[:1]) != len(text) {
				t.Fatalf("an entry of %d bytes is torn", len(text))
			}
		}
		if ended && (!r.LacksOutput || len(written[0]) != 20_000 || written[len(written)-1] != "z") {
			t.Errorf("the record must have the first and the last write, and know that it lacks others")
		}
	}
}

func TestFilesThatAreNoRecord(t *testing.T) {
	for name, c := range map[string]struct {
		size  int64
		magic string
		want  error
	}{
		"empty":           {0, "", ErrDamaged},
		"cut short":       {Size / 2, record.Magic, ErrDamaged},
		"overwritten":     {Size, "something else..", ErrDamaged},
		"another version": {4096, record.Magic[:len(record.Magic)-1] + "0", ErrVersion},
		"unused":          {Size, record.Magic, nil},
	} {
		path := filepath.Join(t.TempDir(), "record")
		must(t, os.WriteFile(path, []byte(c.magic), 0o600))
		must(t, os.Truncate(path, c.size))
		if _, err := Read(path); !errors.Is(err, c.want) {
			t.Errorf("%s: the error is %v, want %v", name, err, c.want)
		}
	}
}
