package gocmd

import (
	"fmt"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestParseCommandLine(t *testing.T) {
	for args, want := range map[string]string{ // the folder, the flags, the packages, and the place of a further flag
		"":                                   " [] [] -X",
		"env -w A=b":                         " [] [] env -X -w A=b",
		"build":                              " [] [] build -X",
		"-C d build -o x -race ./a ./b":      "d [-o=x -race=true] [./a ./b] -C d build -o x -race -X ./a ./b",
		"install --C=d --tags a -- p":        "d [-tags=a] [p] install --C=d --tags a -X -- p",
		"build -gcflags -N -buildvcs=false":  " [-gcflags=-N -buildvcs=false] [] build -gcflags -N -buildvcs=false -X",
		"build -o":                           " [] [] build -X -o",
		"run -v . -o x":                      " [-v=true] [.] run -v -X . -o x",
		"run a.go b.go c -race":              " [] [a.go b.go] run -X a.go b.go c -race",
		"run . a.go":                         " [] [.] run -X . a.go",
		"test -run A a b -count 2":           " [-run=A -count=2] [a b] test -run A a b -count 2 -X",
		"test a -own 1 -test.count=2 b -v":   " [-count=2] [a] test a -own 1 -test.count=2 -X b -v",
		"test -own a -v":                     " [-v=true] [] test -own a -v -X",
		"test -own=1 a -v":                   " [] [] test -X -own=1 a -v",
		"test a -v b":                        " [-v=true] [a] test a -v -X b",
		"test ./... -short -args -count 2 b": " [-short=true] [./...] test ./... -short -X -args -count 2 b",
		"test a -- -v":                       " [] [a] test -X a -- -v",
	} {
		c := ParseCommandLine(strings.Fields(args))
		if got := fmt.Sprintf("%s %v %v %s", c.Dir, c.Flags, c.Packages, strings.Join(c.Overruled("-X"), " ")); got != want {
			t.Errorf("go %s:\n got %s\nwant %s", args, got, want)
		}
	}
}

func TestEachDocumentedFlagIsKnown(t *testing.T) {
	for _, topic := range []string{"build", "test", "testflag"} {
		help, err := exec.Command("go", "help", topic).Output()
		if err != nil {
			t.Fatal(err)
		}
		flags := regexp.MustCompile(`(?m)^\t-(\w+)( \S.*)?$`).FindAllStringSubmatch(string(help), -1)
		if len(flags) == 0 {
			t.Errorf("go help %s shows no flags", topic)
		}
		for _, groups := range flags {
			name, takesValue := groups[1], groups[2] != ""
			known := slices.Contains(valueFlags, name) || !takesValue && slices.Contains(booleanFlags, name)
			if !known && name != "C" && name != "args" {
				t.Errorf("go help %s shows the flag%s", topic, groups[0])
			}
		}
	}
}
