// Package debugger stands for Delve's package of the same name, which does not compile for every system.
//
// Delve supports windows/arm64 only with the build tag exp.winarm64, which 'go install' does not set.
// Without the tag, this package has the same names but starts no debugger, so that the rest of rtsearch still works.
// Code that is compiled for Windows must therefore import this package, and not Delve's.
package debugger
