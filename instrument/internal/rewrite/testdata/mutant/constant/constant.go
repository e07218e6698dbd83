// A mutant of a constant is chosen by a call, unless the linker sets the variable.
// option: linked=version
package p

var greeting = "hello there"

var version = "not released"
