// Package rewrite adds probes to the source of one package, just before the compiler sees it.
//
// It parses and type-checks the package (load.go), hands each file to the probers that the [Config] asks
// for, and splices their edits into the source (rewrite.go). No edit moves a line. Beside the new sources, it
// returns the package's part of the site table, which says what the id in each probe stands for.
//
// Each kind of probe has a package of its own, whose comment shows what it does to the source:
//
//   - text probes the expressions that may hold a text. A search needs these.
//   - fieldsite probes the structs, slices and maps that cross the edge of the scope. They go beside the probes of texts.
//   - errorsite probes the places where errors are born, for the record of a run. They go beside the probes of texts.
//   - branch probes conditions, for the explain command. They go beside the probes of texts.
//   - cover probes statements, to learn which tests run them. They take the place of the probes of texts.
//   - mutant compiles faults in, each behind a switch. They go beside the probes of statements.
//
// Those packages do not import each other. What they share is in the folder internal, where unit is the
// package to read first.
//
// The folder testdata has examples of each kind, with the output in golden files.
package rewrite
