package instrument

// This file restates the compiler flags of each package as the flags of a few patterns, so that a large scope fits on a command line.

import (
	"maps"
	"path"
	"slices"
	"strings"
)

// gcflagsArguments returns the -gcflags arguments that give packages their flags. Both maps are by import path.
// A package whose flags are "" needs no argument, and has the flags in userFlags if it gets none.
func gcflagsArguments(flags, userFlags map[string]string) (args []string) {
	byHost := make(map[string]map[string]string)
	for name, own := range flags {
		host, _, _ := strings.Cut(name, "/")
		if byHost[host] == nil {
			byHost[host] = make(map[string]string)
		}
		byHost[host][name] = own
	}
	for _, host := range slices.Sorted(maps.Keys(byHost)) {
		patterns := compactPatterns(byHost[host])
		// With all of github.com in scope, one library with hooks would make each other owner there need a pattern.
		// It is shorter to cover the whole host first, since the go command keeps the last argument that matches.
		usual := commonestValue(patterns)
		exceptions := compactPatterns(exceptionsTo(usual, byHost[host], userFlags))
		if strings.Contains(host, ".") && len(exceptions)+1 < len(patterns) {
			args = append(args, "-gcflags="+host+"/...="+usual)
			patterns = exceptions
		}
		for _, pattern := range slices.Sorted(maps.Keys(patterns)) {
			args = append(args, "-gcflags="+pattern+"="+strings.TrimSpace(patterns[pattern]))
		}
	}
	return args
}

// commonestValue returns the value that a map has most often.
func commonestValue(m map[string]string) (commonest string) {
	counts := make(map[string]int)
	for _, value := range slices.Sorted(maps.Values(m)) {
		counts[value]++
		if counts[value] > counts[commonest] {
			commonest = value
		}
	}
	return commonest
}

// exceptionsTo returns the flags that packages still need after a wildcard has given them the usual ones.
func exceptionsTo(usual string, flags, userFlags map[string]string) map[string]string {
	exceptions := make(map[string]string)
	for name, own := range flags {
		switch {
		case own == usual && !isVendored(name):
			exceptions[name] = ""
		case own == "":
			exceptions[name] = userFlags[name] + " " // even no flags have to be stated now
		default:
			exceptions[name] = own
		}
	}
	return exceptions
}

// isVendored reports whether an import path is below a folder called vendor. No wildcard matches such a path.
func isVendored(name string) bool { return slices.Contains(strings.Split(name, "/"), "vendor") }

// compactPatterns takes the flags of each import path, and restates them as the flags of a few disjoint patterns.
func compactPatterns(flags map[string]string) map[string]string {
	common := make(map[string]string) // for each prefix, the flags that all packages below it share, or ""
	for name, own := range flags {
		for prefix := name; prefix != "." && prefix != "/"; prefix = path.Dir(prefix) {
			if others, seen := common[prefix]; seen && others != own {
				common[prefix] = ""
			} else {
				common[prefix] = own
			}
		}
	}
	patterns := make(map[string]string)
	for name, own := range flags {
		if own == "" {
			continue
		}
		pattern := name
		if !isVendored(name) {
			for prefix := name; common[prefix] == own; prefix = path.Dir(prefix) {
				pattern = prefix + "/..."
			}
		}
		patterns[pattern] = own
	}
	return patterns
}
