package record

import "github.com/rtsearch/rtsearch/agent/rt"

// begunTests counts the tests that this process has begun.
var begunTests uint64

// AddTest gives a test that has just begun the number for [Header.Test], and records its name. It returns t.
// Unlike other hooks, its caller need not test [On].
//
//go:noinline
func AddTest(t *rt.Test) *rt.Test {
	const maxNumber = 1<<16 - 1
	if number := rt.AtomicAdd(&begunTests, 1); On() && number <= maxNumber {
		t.Number = uint16(number)
		e := entry{Header: Header{Kind: TestName}, name: t.Name}
		e.fillIn(0)
		valueRetention.keep(&e, rt.MixString(number, t.Name))
	}
	return t
}
