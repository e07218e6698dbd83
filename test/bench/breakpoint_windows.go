package main

import "time"

// timeConditionalBreakpoint is left out here, because Delve does not compile for windows/arm64 without a build tag.
func (*bench) timeConditionalBreakpoint(int) time.Duration {
	panic("the section matches needs Unix")
}
