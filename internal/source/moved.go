package source

// This file finds a line again where [FollowLine] cannot: the line itself has changed, or the old text of its file is unknown.

import "strings"

// FollowEditedLine is like [FollowLine], but also follows a line that was edited in place.
// That is so if the nearest unchanged lines above and below it are still as far apart.
func FollowEditedLine(before, after string, line int) (_ int, ok bool) {
	if number, found := FollowLine(before, after, line); found {
		return number, true
	}
	shift := func(step int) (by int, ok bool) {
		const maxDistance = 5
		for distance := 1; distance <= maxDistance; distance++ {
			neighbour := line + step*distance
			if number, found := FollowLine(before, after, neighbour); found {
				return number - neighbour, true
			}
		}
		return 0, false
	}
	above, hasAbove := shift(-1)
	below, hasBelow := shift(1)
	if !hasAbove || !hasBelow || above != below {
		return 0, false
	}
	return line + above, true
}

// OnlyLineWith returns the number of the line that has some code, if exactly one line has it.
func OnlyLineWith(lines []string, code string) (number int, ok bool) {
	code = strings.TrimSpace(code)
	count := 0
	for i, line := range lines {
		if code != "" && strings.Contains(line, code) {
			number = i + 1
			count++
		}
	}
	if count != 1 {
		return 0, false
	}
	return number, true
}
