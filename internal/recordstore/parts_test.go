package recordstore

import (
	"os"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

func TestLongRunKeepsItsLatestPartsAndThoseInUse(t *testing.T) {
	dir := t.TempDir()
	t.Setenv(runtimeVariable, dir)
	testenv.SetTempDir(t, dir)
	r, err := Begin(Config{Dir: dir, PackageDir: dir, Command: []string{"air"}})
	if err != nil {
		t.Fatal(err)
	}
	defer r.End()
	first, err := r.NameFirstPart()
	latest := first
	for i := 0; i < 99 && err == nil; i++ {
		latest, err = r.BeginPart(func(path string) bool { return path == first })
	}
	if err != nil {
		t.Fatal(err)
	}
	var numbers []int
	for _, part := range recordfile.Parts(r.Run().Path) {
		numbers = append(numbers, part.Number)
	}
	if want := []int{100, 99, 98, 97, 96, 95, 94, 93, 92, 1}; !slices.Equal(numbers, want) {
		t.Errorf("the parts are %v, want %v", numbers, want)
	}
	named, _ := os.Stat(r.Run().Path)
	numbered, _ := os.Stat(latest)
	if !os.SameFile(named, numbered) {
		t.Error("a new process would not join the latest part")
	}

	// A process keeps its part in memory even after the file has been removed.
	mapped, err := os.Open(first)
	if err != nil {
		t.Fatal(err)
	}
	defer mapped.Close()
	if _, err := Forget(dir); err != nil {
		t.Fatal(err)
	}
	magic := []byte{1}
	if _, err := mapped.Read(magic); err != nil || magic[0] != 0 {
		t.Errorf("the first part starts with %q, %v after Forget", magic, err)
	}
	if _, err := r.BeginPart(func(string) bool { return false }); err == nil {
		t.Error("a record that was forgotten has got a new part")
	}
}
