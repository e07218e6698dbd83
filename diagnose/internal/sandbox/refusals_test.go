package sandbox

import (
	"fmt"
	"slices"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
)

func refusedWrite(folder string, file int) permit.Refusal {
	return permit.Refusal{Kind: permit.Write, Target: fmt.Sprint(folder, "/", file), Flag: "--allow-write=" + folder}
}

func TestManyRefusalsInOneFolderDoNotHideALaterRefusal(t *testing.T) {
	f := &fixture{T: t, config: Config{hooksOnly: true}}
	b := f.newBox()
	const flood = maxRunRefusals + 10
	for i := range flood {
		b.recordRefusal(refusedWrite("/a", i))
	}
	later := refusedWrite("/b", 0)
	b.recordRefusal(later)

	if got := b.RefusalCount(); got != flood+1 {
		t.Errorf("the run counts %d refusals, want %d", got, flood+1)
	}
	if got := b.RefusalsSince(flood); !slices.Equal(got, []permit.Refusal{later}) {
		t.Errorf("the refusals after the first folder's are %v, want %v", got, later)
	}
	listed := b.sandbox.Refusals()
	if len(listed) != maxListedRefusalsPerFlag+1 || !slices.Contains(listed, later) {
		t.Errorf("the sandbox lists %v", listed)
	}
}
