// Notices prints the licences and notices of the code that others wrote and that is linked into rtsearch.
// Their terms require that they are distributed with the executable. Run it in the root of the repository:
//
//	go run ./scripts/notices [-o FILE] GOOS/GOARCH...
package main

import (
	"bytes"
	"flag"
	"fmt"
	"log"
	"maps"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const preamble = "rtsearch contains the Go runtime and standard library, and the Go modules below. These are their licences and notices.\n"

// noticeName matches the names under which projects keep their terms, such as LICENSE, License.md and LICENSE-MIT.
var noticeName = regexp.MustCompile(`(?i)^(licen[cs]e|copying|copyright|notice|patents)(-\w+)*(\.(md|txt|rst))?$`)

// A module is a part of the executable that has terms of its own.
type module struct {
	name string // the path and the version
	dir  string
}

func main() {
	log.SetFlags(0)
	log.SetPrefix("notices: ")
	output := flag.String("o", "", "write to `FILE`, and not to standard output")
	flag.Parse()
	if flag.NArg() == 0 {
		log.Fatal("usage: notices [-o FILE] GOOS/GOARCH...")
	}
	text, err := notices(flag.Args())
	switch {
	case err != nil:
	case *output == "":
		_, err = os.Stdout.Write(text)
	default:
		err = os.WriteFile(*output, text, 0o666)
	}
	if err != nil {
		log.Fatal(err)
	}
}

// notices returns the terms of all modules that are linked on any of the platforms.
func notices(platforms []string) ([]byte, error) {
	goroot, err := exec.Command("go", "env", "GOROOT").Output()
	if err != nil {
		return nil, err
	}
	standard := module{name: "Go", dir: strings.TrimSpace(string(goroot))}
	folders := make(map[module][]string)
	for _, platform := range platforms {
		if err := addLinkedFolders(folders, platform, standard); err != nil {
			return nil, err
		}
	}
	text := bytes.NewBufferString(preamble)
	byName := func(a, b module) int { return strings.Compare(a.name, b.name) }
	for _, m := range slices.SortedFunc(maps.Keys(folders), byName) {
		files, err := noticeFiles(m, folders[m])
		if err != nil {
			return nil, err
		}
		// Package managers move Go's licence out of GOROOT. A release has Go's own toolchain, which keeps it there.
		if len(files) == 0 && m != standard {
			return nil, fmt.Errorf("%s has no licence in %s", m.name, m.dir)
		}
		for _, file := range files {
			content, err := os.ReadFile(filepath.Join(m.dir, file))
			if err != nil {
				return nil, err
			}
			fmt.Fprintf(text, "\n%s\n%s: %s\n\n%s\n", strings.Repeat("=", 80), m.name, file, bytes.TrimSpace(content))
		}
	}
	return text.Bytes(), nil
}

// addLinkedFolders adds the folder of each package that is linked on a platform, relative to the root of its module.
func addLinkedFolders(folders map[module][]string, platform string, standard module) error {
	const format = "{{if .Standard}}{{.Dir}}" +
		"{{else if not .Module.Main}}{{.Dir}}\t{{.Module.Path}} {{.Module.Version}}\t{{.Module.Dir}}{{end}}"
	goos, goarch, _ := strings.Cut(platform, "/")
	list := exec.Command("go", "list", "-deps", "-tags=exp.winarm64", "-f", format, "./cmd/rtsearch")
	list.Env = append(os.Environ(), "GOOS="+goos, "GOARCH="+goarch)
	list.Stderr = os.Stderr
	listed, err := list.Output()
	if err != nil {
		return fmt.Errorf("listing the packages for %s: %w", platform, err)
	}
	for line := range strings.Lines(string(listed)) {
		fields := strings.Split(strings.TrimSuffix(line, "\n"), "\t")
		m := standard
		if len(fields) > 1 {
			m = module{name: fields[1], dir: fields[2]}
		}
		folder, err := filepath.Rel(m.dir, fields[0])
		if err != nil {
			return err
		}
		folders[m] = append(folders[m], filepath.ToSlash(folder))
	}
	return nil
}

// noticeFiles returns the files with terms in some folders of a module, and in the folders above them.
// A module may hold code of others, whose licence is then beside that code.
func noticeFiles(m module, folders []string) ([]string, error) {
	var files []string
	seen := make(map[string]bool)
	for _, folder := range folders {
		for ; !seen[folder]; folder = path.Dir(folder) {
			seen[folder] = true
			entries, err := os.ReadDir(filepath.Join(m.dir, folder))
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if !entry.IsDir() && noticeName.MatchString(entry.Name()) {
					files = append(files, path.Join(folder, entry.Name()))
				}
			}
		}
	}
	slices.Sort(files)
	return files, nil
}
