package agent

// A Verdict is a variable that the rewriter adds beside one of the program's strings. It
// notes that no part of the string can match, and holds while it equals the state's stamp.
type Verdict uint64

// sight notes a match. Its text may be about to be copied into a buffer, so verdicts and tokens are void, and memos in doubt.
// Its step keeps the stamp apart from any that a debugger will choose.
func sight() { state.Stamp += 1 << 32 }

// Once probes the value of the variable that v stands beside.
func Once(site uint64, v *Verdict, s string) string {
	free[0] = lookOnce(site, v, s)
	return s
}

// Part probes a slice of that value.
func Part(site uint64, v *Verdict, s string) string {
	free[0] = lookAtPart(site, v, s)
	return s
}

// NamedOnce is like [Once], for any other type.
func NamedOnce[S ~string](site uint64, v *Verdict, s S) S { return S(Once(site, v, string(s))) }

// NamedPart is like [Part], for any other type.
func NamedPart[S ~string](site uint64, v *Verdict, s S) S { return S(Part(site, v, string(s))) }

// Indexed is like [Once], for a variable of a type parameter that is indexed or measured.
// It is a site only if it is a string.
func Indexed[T any](site uint64, v *Verdict, x T) T {
	if v.open() {
		judgeBoxed(site, v, x)
	}
	return x
}

func (v *Verdict) open() bool { return *v != state.Stamp }

func judgeBoxed(site uint64, v *Verdict, x any) { free[0] = settleBoxed(site, v, x) }

// The verdict comes first, so that a loop costs no more in a search than with none.

func lookOnce(site uint64, v *Verdict, s string) nothing {
	if *v != state.Stamp && len(s) >= shortest {
		free[0] = v.settle(site, s)
	}
	return nothing{}
}

func lookAtPart(site uint64, v *Verdict, s string) nothing {
	if *v != state.Stamp && len(s) >= shortest {
		free[0] = watchText(site, HeldString, s)
	}
	return nothing{}
}

//go:noinline
func (v *Verdict) settle(site uint64, s string) nothing {
	if now := state.Stamp; len(s) < vectorLen && readable(s) && state.Shortcuts.Sieve.misses(s) || passOver(site, HeldString, s) {
		*v = now
	}
	return nothing{}
}

//go:noinline
func settleBoxed(site uint64, v *Verdict, x any) nothing {
	now := state.Stamp
	if text, from, ok := unbox(x); ok && from == HeldString && len(text) >= shortest {
		return v.settle(site, text)
	}
	*v = now
	return nothing{}
}
