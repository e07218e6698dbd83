package lib

import "testing"

func TestTitle(t *testing.T) {
	t.Log(Title("tested"))
}
