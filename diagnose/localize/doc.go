// Package localize runs tests, and ranks what they reach by how closely it goes with the tests that fail.
// The things that it ranks are called suspects. A suspect is a statement, an external call (SQL, an HTTP request
// or a file's path, together with the place that sends it), or a column that SQL mentions.
// The method is that of the paper "Localizing SQL Faults in Database Applications".
//
// [Run] builds and runs the tests (localize.go). The spectrum counts the failing and the passing tests that reach
// each suspect (spectrum.go). External calls that differ only in their values count as one suspect (shape.go).
// A [Formula] turns the counts into scores, which give the order (rank.go). Each suspect that a failing test
// reaches gets an "rtsearch find" command that pauses there (find.go, findquery.go).
// The result is a [Report] (report.go), which can be shown as an HTML page (page.go).
//
// This package is a part of rtsearch's implementation, and is not for import by other modules.
package localize
