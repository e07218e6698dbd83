package mutate

import (
	"strings"
	"testing"
)

func TestStoredShardsMerge(t *testing.T) {
	first := decode(t, readFile(t, "testdata/d726b14-shard1.jsonl"))
	second := decode(t, readFile(t, "testdata/d726b14-shard2.jsonl"))
	merged, err := Merge(second, first)
	must(t, err)
	if got, want := len(merged.Mutants), len(first.Mutants)+len(second.Mutants); got != want {
		t.Errorf("there are %d mutants, want %d", got, want)
	}
	if merged.Shard != (Shard{}) || merged.UntriedNotice() != "" {
		t.Errorf("the merged report has the shard %v and the notice %q", merged.Shard, merged.UntriedNotice())
	}
}

func TestMergeRejectsWrongShards(t *testing.T) {
	shard := func(index, count int, plan string) *Report {
		return &Report{Shard: Shard{Index: index, Count: count}, Plan: plan}
	}
	for _, test := range []struct {
		reports   []*Report
		wantError string
	}{
		{nil, "nothing to merge"},
		{[]*Report{shard(1, 2, "a")}, "shard 2/2 is missing"},
		{[]*Report{shard(1, 2, "a"), shard(1, 2, "a")}, "shard 1/2 is given twice"},
		{[]*Report{shard(1, 2, "a"), shard(2, 2, "b")}, "other sources"},
		{[]*Report{shard(1, 2, "a"), shard(2, 3, "a")}, "not the shards of one run"},
		{[]*Report{shard(0, 0, "a"), shard(0, 0, "a")}, "not the shards of one run"},
	} {
		_, err := Merge(test.reports...)
		if err == nil || !strings.Contains(err.Error(), test.wantError) {
			t.Errorf("the error is %v, want %q", err, test.wantError)
		}
	}
}
