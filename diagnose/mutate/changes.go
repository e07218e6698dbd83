package mutate

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// changes holds the lines that are new, by the real path of their file.
type changes map[string][]lineRange

type lineRange struct{ first, last int }

func (c changes) touch(m *Mutant) bool {
	file, err := filepath.EvalSymlinks(m.File) // git names the real one
	return err == nil && slices.ContainsFunc(c[file], func(r lineRange) bool { return r.first <= m.EndLine && m.Line <= r.last })
}

// changesSince compares the files as they are now with where a revision and HEAD have parted, as a pull request does.
func changesSince(ctx context.Context, dir, revision string) (changes, error) {
	if revision == "" {
		return nil, nil
	}
	var failure error
	git := func(args ...string) string {
		var stderr bytes.Buffer
		cmd := exec.CommandContext(ctx, "git", args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		output, err := cmd.Output()
		if err != nil && failure == nil {
			reason, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
			if args[0] == "merge-base" && reason == "" {
				reason = "it has no commit in common with HEAD; a shallow clone needs more history"
			}
			failure = fmt.Errorf("cannot compare with %s: %s", revision, cmp.Or(reason, err.Error()))
		}
		return strings.TrimSuffix(string(output), "\n")
	}
	dir = git("rev-parse", "--show-toplevel")
	base := git("merge-base", "--end-of-options", strings.TrimSuffix(revision, "...HEAD"), "HEAD")
	if failure != nil {
		return nil, failure
	}
	// The flags overrule whatever the user's configuration says of the form.
	found := parseDiff(dir, git("diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--text", "--find-renames", "--unified=0", "--inter-hunk-context=0",
		"--output-indicator-new=>", base, "--", "*.go"))
	for name := range strings.SplitSeq(git("ls-files", "-z", "--others", "--exclude-standard", "--", "*.go"), "\x00") {
		found[filepath.Join(dir, name)] = []lineRange{{1, math.MaxInt}}
	}
	return found, failure
}

func parseDiff(root, diff string) changes {
	found, file := make(changes), ""
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(strings.TrimRight(line, "\t\n"), "+++ "); ok {
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
			file = filepath.Join(root, name)
		} else if fields := strings.Fields(line); strings.HasPrefix(line, "@@ ") && len(fields) > 2 {
			first, count := 0, 1
			if _, _ = fmt.Sscanf(fields[2], "+%d,%d", &first, &count); count > 0 { // a count of one is left out
				found[file] = append(found[file], lineRange{first, first + count - 1})
			}
		}
	}
	return found
}
