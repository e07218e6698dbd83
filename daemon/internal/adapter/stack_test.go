package adapter

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
)

func TestStoppedGoroutineIsListedFirst(t *testing.T) {
	first := dap.Thread{Id: 1, Name: "first"}
	second := dap.Thread{Id: 2, Name: "second"}
	frames := []api.Frame{{Function: "main.work"}}
	for _, test := range []struct {
		stopped api.Stack
		want    []dap.Thread
	}{
		{api.Stack{Goroutine: 2, Frames: frames}, []dap.Thread{second, first}},
		{api.Stack{Goroutine: 9, Frames: frames}, []dap.Thread{{Id: 9, Name: "[Go 9] main.work"}, first, second}},
		{api.Stack{}, []dap.Thread{first, second}},
	} {
		got := arrangeThreads([]dap.Thread{{Id: 1, Name: "* first"}, second}, test.stopped)
		if !slices.Equal(got, test.want) {
			t.Errorf("at goroutine %d, the threads are %v, want %v", test.stopped.Goroutine, got, test.want)
		}
	}
}

func TestColumnsCountUTF16CodeUnits(t *testing.T) {
	file := filepath.Join(t.TempDir(), "main.go")
	if err := os.WriteFile(file, []byte("\uFEFFé x\n🙂 x\n"), 0o666); err != nil {
		t.Fatal(err)
	}
	for _, test := range []struct {
		edited             bool
		line, column, want int
	}{
		{false, 1, 4, 2},
		{false, 2, 6, 3},
		{true, 2, 6, 5},
		{false, 2, 50, 49},
		{false, 9, 6, 5},
	} {
		if got := utf16Offset(&api.Match{File: file, Edited: test.edited}, test.line, test.column); got != test.want {
			t.Errorf("%+v gives %d", test, got)
		}
	}
}

func TestFrameNamesAreShort(t *testing.T) {
	for function, want := range map[string]string{
		"main.main": "main.main",
		"example.com/shop/cart.(*Cart).Add.func1":                     "cart.(*Cart).Add.func1",
		"example.com/set.(*Set[go.shape.*example.com/shop.Item]).Add": "set.(*Set[...]).Add",
	} {
		if got := frameName(function); got != want {
			t.Errorf("%s is shown as %s, want %s", function, got, want)
		}
	}
}
