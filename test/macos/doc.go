// Package macos tests what rtsearch does differently on macOS, where it debugs through Apple's debugserver.
//
// On Linux, the tests build rtsearch with the tag debugserver, and give it the stand-in in the
// folder debugserver, which needs lldb-server 17 or later. On a Mac they use the original. They run only with -long:
//
//	go test ./test/macos -long
//
// lldb-server loses track of threads that reach breakpoints together, so the subject has only one goroutine.
//
// The package has only tests, and is not for import.
package macos
