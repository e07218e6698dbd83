package explain

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func TestInputReplacesPlaceholdersOrComesLast(t *testing.T) {
	for _, test := range []struct{ args, want []string }{
		{nil, []string{"IN"}},
		{[]string{"-v"}, []string{"-v", "IN"}},
		{[]string{"--from={}", "-v", "{}"}, []string{"--from=IN", "-v", "IN"}},
	} {
		if got := substituteArg(test.args, "IN"); !slices.Equal(got, test.want) {
			t.Errorf("%q becomes %q, want %q", test.args, got, test.want)
		}
	}
}

const fuzzHeader = "go test fuzz v1\n"

func TestFuzzEntryVariesItsLongestText(t *testing.T) {
	packageDir := t.TempDir()
	path := filepath.Join(packageDir, "testdata", "fuzz", "FuzzParse", "a b")
	entry, input, err := parseFuzzEntry(path, fuzzHeader+"string(\"x\")\r\nint(7)\n[]byte(\"ab\\xff\")\n")
	if err != nil {
		t.Fatal(err)
	}
	if input != "ab\xff" || entry.packageDir != packageDir {
		t.Errorf("got the input %q in the package %s", input, entry.packageDir)
	}
	if got, want := entry.contentsWith("\n"), fuzzHeader+"string(\"x\")\nint(7)\n[]byte(\"\\n\")\n"; got != want {
		t.Errorf("with another input, the entry is %q, want %q", got, want)
	}
	if got, want := entry.runFlag(), "-test.run=^FuzzParse$/^a_b$"; got != want {
		t.Errorf("the flag is %s, want %s", got, want)
	}
}

func TestBadFuzzEntriesAreRejected(t *testing.T) {
	const inCorpus = "testdata/fuzz/FuzzParse/entry"
	for _, test := range []struct{ path, contents, wantErr string }{
		{inCorpus, "hello", "it is no entry of a fuzz test"},
		{"entry", fuzzHeader + `string("x")`, "has to be in testdata/fuzz"},
		{inCorpus, fuzzHeader + "int(7)\nhello", "line 3 is no value"},
		{inCorpus, fuzzHeader + "string(7)", "line 2 has no text in quotes"},
		{inCorpus, fuzzHeader + "int(7)", "no string and no []byte"},
	} {
		_, _, err := parseFuzzEntry(test.path, test.contents)
		if err == nil || !strings.Contains(err.Error(), test.wantErr) {
			t.Errorf("%q gives the error %v, want one with %q", test.contents, err, test.wantErr)
		}
	}
}
