package mapped_test

import (
	"errors"
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/diagnose/internal/mapped"
)

type contents [1 << 20]byte

func create(t *testing.T) *mapped.File[contents] {
	t.Helper()
	file, err := mapped.Create(func(c *contents) { copy(c[:], "magic") })
	if err != nil {
		t.Fatal(err)
	}
	return file
}

func TestFileHoldsItsContentsUntilClosed(t *testing.T) {
	file := create(t)
	for _, check := range []func() error{file.Err, file.CheckDiskSpace, mapped.CheckDiskSpace} {
		if err := check(); err != nil {
			t.Error(err)
		}
	}
	data, err := os.ReadFile(file.Path)
	if err != nil || string(data[:6]) != "magic\x00" {
		t.Errorf("the file starts with %.6q, and the error is %v", data, err)
	}
	file.Close()
	if _, err := os.Stat(file.Path); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("after Close, the file gives %v", err)
	}
}

func TestGuardLetsOtherPanicsThrough(t *testing.T) {
	file := create(t)
	defer file.Close()
	defer func() {
		if cause := recover(); cause != "unrelated" || file.Err() != nil {
			t.Errorf("the panic is %v, and the file's error is %v", cause, file.Err())
		}
	}()
	defer file.Guard(new(error))()
	panic("unrelated")
}
