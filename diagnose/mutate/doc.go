// Package mutate does mutation testing: it plants faults in a program, and reports the faults that the
// program's tests do not notice. docs/mutate.md describes the command.
//
// A mutant is one planted fault. A test kills a mutant if it fails because of it, and a mutant that no test
// kills survives. The baseline is the first run of the tests, with no mutant. A control is a later run with no
// mutant, which shows whether a failure would have happened anyway.
//
// # Trying mutants
//
// [Run] (run.go) takes a [Config] (config.go), and goes through these steps:
//
//  1. It builds the tests once, with every mutant compiled in and switched off.
//  2. It runs the baseline (baseline.go), and repeats it if it fails (retry.go). The baseline shows which
//     statements each test reaches, and how long the test takes (testpackage.go).
//  3. It collects the mutants of the source (sourcemutants.go), and makes further mutants from the SQL that the
//     baseline has sent (sqlmutants.go).
//  4. It chooses the mutants that the user wants (choose.go, gitdiff.go), and finds the tests that reach each
//     of them (reach.go).
//  5. It takes the results that still hold (reuse.go, inputs.go) from the journal of earlier runs (journal.go).
//  6. It tries the other mutants, several at a time (schedule.go). A trial switches one mutant on, runs the
//     tests that reach it (trial.go), and finds the test that has failed (failure.go).
//
// Tests also fail by chance, so a failure is a kill only after repeats (confirm.go) and controls (control.go)
// have confirmed it. A test that fails in a control loses its kills (flaky.go).
//
// Every test process runs in the sandbox (sandbox.go), even one that the user debugs (debug.go).
//
// # Results
//
// A [Report] (report.go) lists each [Mutant] with its [Result] (mutant.go), gives a score (tally.go), and says
// which mutants were not tried (selection.go). It can be stored as JSON Lines and read again (format.go), and
// the reports of shards can be merged (merge.go). It can show a mutant as a diff (diff.go), and can be written
// as a web page (html.go) or in Stryker's format (stryker.go). The subpackage report prints it for the terminal.
//
// The mutation operators are not here: package instrument applies them during the build. Some of them, such
// as the operators for routes and requests, are adapted from the paper "Enabling Mutant Generation for Open- and
// Closed-Source Android Apps". docs/operators.md maps the paper's operators to rtsearch's.
//
// This package is a part of rtsearch's implementation, and is not for import by other modules.
package mutate
