// Package ctty starts a program with a controlling terminal, as a shell would.
//
// Only a session can have a controlling terminal, and when its leader ends, the processes
// in the foreground get SIGHUP. If the program were the leader, its end would kill the
// children that it leaves behind. So a copy of this executable leads the session. It starts
// the program as a child of this process, and takes the foreground back before it ends.
//
// This works only on Linux.
package ctty
