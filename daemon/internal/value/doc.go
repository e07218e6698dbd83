// Package value reads the values of a stopped program, and writes them as text.
//
// Delve finds a variable and knows the layout of each type. But it reads to a fixed depth, and shows a
// strings.Builder or a time.Time as the fields that it happens to have. So this package has Delve read one
// level at a time, decides for itself how far to go, and knows what the common types stand for. It only reads
// memory, and never calls a method of the program.
//
// A [Value] is a handle on a value in the program. [Value.Read] turns it into a tree of [api.Value], within
// some [Limits], and [Line] and [Lines] write such a tree. An editor asks for [Value.Parts] instead,
// as the user unfolds them.
//
// # Files
//
//   - value.go makes handles, and parts.go lists the parts of one.
//   - describe.go describes a value without its parts. It leaves texts to text.go, times to time.go, and the
//     messages of errors to error.go.
//   - read.go builds the tree, and format.go writes it.
package value
