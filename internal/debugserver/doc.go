// Package debugserver runs Apple's debugserver, through which Delve controls a program on macOS.
//
// Delve can start debugserver itself. But then debugserver prints a banner among the program's output, the program
// gets no controlling terminal, and its streams and environment have to be those of this process. Delve also reports
// a death by a signal as an ordinary exit, and notices neither an exec nor a death while the program is stopped.
// So this package starts debugserver, and stands between the two:
//
//	Delve ──TCP──▶ relay ──TCP──▶ debugserver ──▶ program
//
// Delve insists on starting a debugserver, so it is given a placeholder: a copy of this
// executable that only reports the address at which Delve waits for the connection.
//
// On Linux, only a build with the tag debugserver uses this package, for the tests in test/macos.
//
// # Files
//
//   - find.go finds debugserver and checks that it may run, and the rosetta files check the processor.
//   - server.go starts and ends debugserver, and command.go writes its command line.
//   - placeholder.go and connect.go get the connection to Delve.
//   - relay.go passes on the packets of the GDB remote protocol, and notes the program's end.
package debugserver
