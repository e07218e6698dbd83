// Package same holds only tests. They check that a probed program behaves the same as the plain program, and that
// the agent's shortcuts lose no match. Most of them use code that was not written with probes in mind:
//
//   - the programs in the test folder of the Go distribution (distribution_test.go);
//   - the tests of standard packages that work on text (library_test.go);
//   - random programs (generated_test.go), which come from a grammar (generator_test.go).
//
// shortcuts_test.go has programs that are written to mislead the shortcuts, and run_test.go builds
// and runs programs. By default the tests take a sample. scripts/test-long passes the flags that
// make them take everything.
//
// This package is a part of rtsearch's implementation, and is not for import by other modules.
package same
