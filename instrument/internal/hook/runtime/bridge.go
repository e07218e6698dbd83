//go:build ignore

// This file is added to the runtime. It has what agent/runtime_linked.go declares.

package runtime

import "internal/runtime/atomic"

func rtsearch_goroutine() uint64 { return getg().goid }

func rtsearch_callers(pcs []uintptr) int { return callers(1, pcs) }

func rtsearch_frame(pc uintptr) (function, file string, line int) {
	f := findfunc(pc - 1)
	if !f.valid() {
		return "", "", 0
	}
	u, frame := newInlineUnwinder(f, pc-1)
	file, line = u.fileLine(frame)
	return u.srcFunc(frame).name(), file, line
}

func rtsearch_panicOnFault(on bool) (was bool) {
	g := getg()
	was, g.paniconfault = g.paniconfault, on
	return was
}

func rtsearch_now() int64 {
	sec, nsec, _ := time_now()
	return sec*1e9 + int64(nsec)
}

func rtsearch_add(word *uint64, n uint64) uint64 { return atomic.Xadd64(word, int64(n)) }

func rtsearch_swap(word *uint64, old, next uint64) bool { return atomic.Cas64(word, old, next) }
