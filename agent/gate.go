package agent

// This file has all of a probe that an idle program runs: a comparison.

// free keeps a probe from using up the budget of the function that it stands in, which
// would then no longer be inlined. The build declares it to be a variable of cmd/cover's, and
// the compiler charges nothing for a statement that stores in such a one, whatever it calls.
// That holds in this package alone, and so not in a generic function.
var free [1]nothing

type nothing struct{}

const idle = int(^uint(0) >> 1)

// shortest is the length of the shortest text that can match. It is no
// part of the state, which must be all zeros to stay out of the binary.
var shortest = idle

// Searching lets a hook cost little when there is no search.
func Searching() bool { return state.Search != 0 }

// Each of these is small enough to be inlined even into a very large function.

func look(site uint64, from Source, s string) nothing {
	if len(s) >= shortest {
		free[0] = watchText(site, from, s)
	}
	return nothing{}
}

func lookAtParts(site uint64, parts []string) nothing {
	if state.Search != 0 {
		free[0] = watchParts(site, parts)
	}
	return nothing{}
}

func lookInBox(site uint64, v any) nothing {
	if state.Search != 0 {
		free[0] = watchBoxed(site, v)
	}
	return nothing{}
}

func lookPast(site uint64, buffer string, old int) nothing {
	if state.Search != 0 {
		free[0] = watchGrown(site, buffer, old)
	}
	return nothing{}
}

func lookAtConstants(first, n uint64) nothing {
	if state.Blocks[first>>blockShift%numBlocks] {
		free[0] = watchConstants(first, n)
	}
	return nothing{}
}
