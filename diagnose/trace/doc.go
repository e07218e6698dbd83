// Package trace runs a probed program with no debugger, and reports the route
// that a text takes through it and through the probed programs that it starts.
//
// The programs record their matches in a mapped file. [Run] supervises the first program (run.go), and turns
// each entry of that file into a [Step] as it appears (reader.go). The steps make up a [Route] (route.go),
// in which each says how its value differs from earlier values (change.go). A route can be stored and
// read again (format.go), merged with the routes of other programs, and shown as an HTML page (page.go).
//
// [Join] does the same for a program that is running already, whose debugger has it map the file (join.go).
//
// This package is a part of rtsearch's implementation, and is not for import by other modules.
package trace
