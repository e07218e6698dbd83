package mutate

import (
	"maps"
	"path/filepath"
	"slices"
	"testing"
)

func TestParseDiff(t *testing.T) {
	const diff = `--- a.go
+++ a.go
@@ -3 +3 @@ func f() {
-old
>new
@@ -7,2 +6,0 @@
-deleted
-deleted
@@ -20,0 +19,2 @@
>++ b.go
>@@ -1 +1 @@
--- "caf\303\251.go"
+++ "caf\303\251.go"
@@ -1 +1 @@
` + "+++ with space.go\t\n@@ -0,0 +1,4 @@\n"
	want := changedLines{
		filepath.Join("root", "a.go"):          {{3, 3}, {19, 20}},
		filepath.Join("root", "café.go"):       {{1, 1}},
		filepath.Join("root", "with space.go"): {{1, 4}},
	}
	if got := parseDiff("root", diff); !maps.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
