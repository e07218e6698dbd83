package mutate

// This file asks git which lines have changed, for [Config.DiffBase].

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
)

// changedLines holds the new and changed lines of each file. Its keys are absolute paths without symbolic links.
type changedLines map[string][]lineRange

// A lineRange includes both of its ends.
type lineRange struct{ first, last int }

// overlap reports whether any line of a mutant has changed.
func (c changedLines) overlap(m *Mutant) bool {
	file, err := filepath.EvalSymlinks(m.File)
	if err != nil {
		return false
	}
	return slices.ContainsFunc(c[file], func(r lineRange) bool { return r.first <= m.EndLine && m.Line <= r.last })
}

// linesChangedSince compares the Go files in the work tree around dir with the merge base of HEAD and a revision,
// as a pull request does. All lines of an untracked file count as changed. It returns nil for an empty revision.
func linesChangedSince(ctx context.Context, dir, revision string) (changedLines, error) {
	if revision == "" {
		return nil, nil
	}
	changed, err := diffWorkTree(ctx, dir, strings.TrimSuffix(revision, "...HEAD"))
	if err != nil {
		return nil, fmt.Errorf("cannot compare with %s: %w", revision, err)
	}
	return changed, nil
}

// diffWorkTree runs the git commands for [linesChangedSince].
func diffWorkTree(ctx context.Context, dir, revision string) (changedLines, error) {
	root, err := runGit(ctx, dir, "rev-parse", "--show-toplevel")
	if err != nil {
		return nil, err
	}
	base, err := runGit(ctx, root, "merge-base", "--end-of-options", revision, "HEAD")
	if err != nil {
		return nil, err
	}
	// The flags overrule whatever the user's configuration says about the form of a diff.
	// Added lines start with ">", so that an added line which starts with "++ " cannot look like a file's header.
	diff, err := runGit(ctx, root, "diff", "--no-ext-diff", "--no-textconv", "--no-color", "--no-prefix", "--text",
		"--find-renames", "--unified=0", "--inter-hunk-context=0", "--output-indicator-new=>", base, "--", "*.go")
	if err != nil {
		return nil, err
	}
	untracked, err := runGit(ctx, root, "ls-files", "-z", "--others", "--exclude-standard", "--", "*.go")
	if err != nil {
		return nil, err
	}
	changed := parseDiff(root, diff)
	for name := range strings.SplitSeq(untracked, "\x00") {
		changed[filepath.Join(root, name)] = []lineRange{{first: 1, last: math.MaxInt}}
	}
	return changed, nil
}

// runGit runs a git command in dir, and returns its output without the final newline.
// If the command fails, the error has the first line of git's message.
func runGit(ctx context.Context, dir string, args ...string) (string, error) {
	var stderr bytes.Buffer
	cmd := exec.CommandContext(ctx, "git", args...)
	cmd.Dir = dir
	cmd.Stderr = &stderr
	output, err := cmd.Output()
	if err != nil {
		reason, _, _ := strings.Cut(strings.TrimPrefix(stderr.String(), "fatal: "), "\n")
		if args[0] == "merge-base" && reason == "" { // git says nothing in this case
			reason = "it has no commit in common with HEAD; a shallow clone needs more history"
		}
		return "", errors.New(cmp.Or(reason, err.Error()))
	}
	return strings.TrimSuffix(string(output), "\n"), nil
}

// parseDiff returns the added lines of a unified diff that has no context, and whose paths are relative to root.
func parseDiff(root, diff string) changedLines {
	changed := make(changedLines)
	var file string
	for line := range strings.Lines(diff) {
		if name, ok := strings.CutPrefix(strings.TrimRight(line, "\t\n"), "+++ "); ok {
			if unquoted, err := strconv.Unquote(name); err == nil {
				name = unquoted
			}
			file = filepath.Join(root, name)
		} else if added, ok := parseHunkHeader(line); ok {
			changed[file] = append(changed[file], added)
		}
	}
	return changed
}

// parseHunkHeader returns the lines that a hunk adds, given a header such as "@@ -7,2 +8,3 @@".
// It reports false for any other line, and for a hunk that only deletes.
func parseHunkHeader(line string) (lineRange, bool) {
	if !strings.HasPrefix(line, "@@ ") {
		return lineRange{}, false
	}
	fields := strings.Fields(line)
	if len(fields) < 3 {
		return lineRange{}, false
	}
	// Git leaves out a count of 1. Sscanf then fails after it has set first.
	first, count := 0, 1
	_, _ = fmt.Sscanf(fields[2], "+%d,%d", &first, &count)
	return lineRange{first: first, last: first + count - 1}, count > 0
}
