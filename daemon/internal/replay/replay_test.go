package replay

import (
	"io"
	"os"
	"strings"
	"testing"
)

func open(t *testing.T, in *Input) *os.File {
	t.Helper()
	pipe, err := in.Open()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { pipe.Close() })
	return pipe
}

func wantAll(t *testing.T, r io.Reader, want string) {
	t.Helper()
	if got, err := io.ReadAll(r); err != nil || string(got) != want {
		t.Fatalf("read %d bytes, %.20q, %v; want %d bytes, %.20q", len(got), got, err, len(want), want)
	}
}

func TestNextPipeGetsTheCopyAndThenTheRest(t *testing.T) {
	source, producer := io.Pipe()
	in := New(source, 100)
	defer in.Close()
	first := open(t, in)
	_, _ = io.WriteString(producer, "one ")
	wantAll(t, io.LimitReader(first, 4), "one ")

	second := open(t, in)
	wantAll(t, first, "")
	wantAll(t, io.LimitReader(second, 4), "one ") // The producer is silent meanwhile.
	_, _ = io.WriteString(producer, "two")
	producer.Close()
	wantAll(t, second, "two")
	wantAll(t, open(t, in), "one two")
}

func TestLongStreamIsPassedOnButNotKept(t *testing.T) {
	stream := strings.Repeat("0123456789", 10*chunkSize)
	for limit, wantWhole := range map[int]bool{len(stream): true, 2 * chunkSize: false} {
		in := New(strings.NewReader(stream), limit)
		wantAll(t, open(t, in), stream)
		if in.IsWhole() != wantWhole || len(in.kept) > limit {
			t.Errorf("with the limit %d, IsWhole() = %v and %d bytes are kept", limit, in.IsWhole(), len(in.kept))
		}
		in.Close()
	}
}
