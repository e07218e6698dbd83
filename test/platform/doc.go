// Package platform tests the built command from end to end, on whichever system the tests run.
// They use no shell, terminal or C compiler, so they run on Linux, macOS and Windows with only Go:
//
//	go test ./test/platform -long
//
// scripts/test-long runs the same tests on an amd64 Linux, under Wine and for arm64 under QEMU.
// The searched programs are those of other packages' tests, and subject_test.go lists them.
//
// The package has only tests, and is not for import.
package platform
