package source

import "strings"

// FollowLine takes a line number in the text before an edit, and returns the number of the same line after the edit.
// It fails if the line is blank, was changed or removed, or cannot be told apart from an identical line.
// Lines count from 1, and white space is ignored.
func FollowLine(before, after string, line int) (_ int, ok bool) {
	from, to := codeLines(before), codeLines(after)
	for i := range from {
		if from[i].number != line {
			continue
		}
		// Each line must be the other's counterpart. Otherwise a removed line would be mistaken for an identical line that remains.
		j := counterpart(from, i, to)
		if j >= 0 && counterpart(to, j, from) == i {
			return to[j].number, true
		}
	}
	return 0, false
}

// A codeLine is a line that is not blank.
type codeLine struct {
	number int
	text   string // without white space
}

// codeLines returns the lines of a text that are not blank.
func codeLines(text string) (lines []codeLine) {
	for i, line := range Lines(text) {
		if code := strings.Join(strings.Fields(line), ""); code != "" {
			lines = append(lines, codeLine{i + 1, code})
		}
	}
	return lines
}

// counterpart returns the index of the line in to that equals from[i], and lies in
// the longest run of equal lines. It returns -1 if there is no such line, or a tie.
func counterpart(from []codeLine, i int, to []codeLine) int {
	best, longest := -1, 0
	for j := range to {
		switch run := equalRun(from, i, to, j, -1) + equalRun(from, i, to, j, +1); {
		case run > longest:
			best, longest = j, run
		case run == longest:
			best = -1
		}
	}
	return best
}

// equalRun counts the consecutive equal lines that start at a[i] and b[j]. A step of -1 goes upwards, and +1 downwards.
func equalRun(a []codeLine, i int, b []codeLine, j, step int) (n int) {
	for 0 <= i && i < len(a) && 0 <= j && j < len(b) && a[i].text == b[j].text {
		i, j, n = i+step, j+step, n+1
	}
	return n
}
