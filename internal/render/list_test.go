package render

import "testing"

func TestListedNeverLeavesOutJustOne(t *testing.T) {
	for items, want := range map[int]int{0: 0, 5: 5, 6: 6, 7: 5} {
		if got := Listed(items, 5); got != want {
			t.Errorf("Listed(%d, 5) = %d, want %d", items, got, want)
		}
	}
}
