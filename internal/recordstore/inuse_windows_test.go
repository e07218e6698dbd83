package recordstore

import (
	"errors"
	"os"
	"testing"

	"github.com/rtsearch/rtsearch/internal/recordfile"
)

// hold keeps a record from being removed, as a child does that has outlived its run.
func hold(t *testing.T, r *Recording) *os.File {
	f, err := os.Open(r.Run().Path)
	must(t, err)
	t.Cleanup(func() { f.Close() })
	return f
}

func TestReplacedRecordThatIsInUseCanStillBeForgotten(t *testing.T) {
	module := isolate(t)
	first := finished(t, program(module, "shop"))
	hold(t, first)
	expectList(t, module, finished(t, program(module, "shop")))
	if n, err := Forget(module); n != 2 || err != nil {
		t.Errorf("Forget = %v, %v", n, err)
	}
	if _, err := recordfile.Read(first.Run().Path); !errors.Is(err, recordfile.ErrDamaged) {
		t.Errorf("reading the forgotten record gives %v", err)
	}
}

func TestReplacedRecordIsRemovedOnceItIsFree(t *testing.T) {
	module := isolate(t)
	first := finished(t, program(module, "shop"))
	f := hold(t, first)
	finished(t, program(module, "shop"))
	must(t, f.Close())
	Sweep()
	if exists(first) {
		t.Error("the replaced record is kept")
	}
}

func TestSupersededRecordThatIsInUseIsNotListed(t *testing.T) {
	module := isolate(t)
	hold(t, finished(t, program(module, "shop")))
	Supersede(program(module, "shop"))
	expectList(t, module)
}
