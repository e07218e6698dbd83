package gocmd

import (
	"slices"
	"strings"
	"testing"
)

var awkwardArguments = []string{`C:\my shop\new.go`, "", "say \"$x\" and `y`", "two\nlines", "-N"}

func TestResponseFilesOfTheGoCommandAreRead(t *testing.T) {
	for release, file := range map[string]string{
		"go1.26": `C:\\my shop\\new.go` + "\n\nsay \"$x\" and `y`\n" + `two\nlines` + "\n-N\n",
		"go1.27": `"C:\\my shop\\new.go"` + "\n\"\"\n" + `"say \"\$x\" and ` + "\\`y\\`\"\n\"two\nlines\"\n-N\n",
	} {
		if got := DecodeResponse(release, []byte(file)); !slices.Equal(got, awkwardArguments) {
			t.Errorf("%s: got %q", release, got)
		}
		if got := DecodeResponse(release, EncodeResponse(release, awkwardArguments)); !slices.Equal(got, awkwardArguments) {
			t.Errorf("%s: after encoding, got %q", release, got)
		}
	}
}

func TestEachBatchFitsOnACommandLine(t *testing.T) {
	others := []string{strings.Repeat("f", MaxCommandLine()/2)}
	args := slices.Repeat([]string{strings.Repeat("p", 100)}, MaxCommandLine()/100)
	batches := Batches(args, others)
	if len(batches) != 3 || !slices.Equal(slices.Concat(batches...), args) {
		t.Errorf("%d arguments became %d batches of %d", len(args), len(batches), len(slices.Concat(batches...)))
	}
	for _, batch := range batches {
		if TooLong(slices.Concat(others, batch)) {
			t.Errorf("a batch of %d arguments is too long", len(batch))
		}
	}
}
