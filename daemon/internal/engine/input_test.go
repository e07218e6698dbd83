//go:build unix

package engine

import (
	"io"
	"os"
	"strings"
	"testing"

	"github.com/rtsearch/rtsearch/daemon/internal/process"
)

func TestRestartIsRefusedIfAPipeCannotBeReplayed(t *testing.T) {
	for _, c := range []struct {
		streams process.Streams
		size    int
		want    string // a part of the refusal, or nothing
	}{
		{process.Streams{ReplayInput: true}, 10, ""},
		{process.Streams{NoInput: true}, 0, ""},
		{process.Streams{}, 10, "is a pipe, which cannot be read again"},
		{process.Streams{ReplayInput: true}, maxReplayedInput + 1<<20, "is a pipe that has given more than the 64 MiB"},
	} {
		reader, writer, err := os.Pipe()
		if err != nil {
			t.Fatal(err)
		}
		go func() {
			defer writer.Close()
			_, _ = writer.Write(make([]byte, c.size)) // The reader counts the bytes.
		}()
		in := newInput(reader, Program{Streams: c.streams})
		if err := in.checkRepeatable(); err != nil {
			t.Errorf("%+v: the first start is refused: %v", c, err)
		}
		stdin, release, err := in.open()
		if err != nil {
			t.Fatal(err)
		}
		if n, err := io.Copy(io.Discard, stdin); err != nil || n != int64(c.size) {
			t.Errorf("%+v: read %d bytes, %v", c, n, err)
		}
		err = in.checkRepeatable()
		if (err == nil) != (c.want == "") || err != nil && !strings.Contains(err.Error(), c.want) {
			t.Errorf("%+v: the restart gives %v", c, err)
		}
		release()
		in.close()
		reader.Close()
	}
}
