package render

import "testing"

func TestAFileNameCannotEndItsLink(t *testing.T) {
	got := lineURL("box", "/my app/a#b\x1b\a;ü.go", 12)
	if want := "file://box/my%20app/a%23b%1B%07;%C3%BC.go#12"; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}
