// Package subreaper runs a command so that its descendants are not left behind.
//
// A copy of this executable, the reaper, stands between the caller and the command. It has three jobs:
//
//   - It adopts the descendants whose parents exit, and kills them if the caller asks or dies. It spares a daemon with
//     no probes, such as a database. That works on Linux. On other Unix systems it reaches only the command's process group.
//   - It is the command's parent, so the caller can put the command under ptrace at any time. A process
//     that both waits for a child and traces it cannot tell the two kinds of event apart.
//   - It leads the session of the command's terminal, for the reason that package ctty gives.
//
// process_unix.go is the caller's side, and subreaper_unix.go is the reaper's. On Windows, a job object takes the reaper's place.
package subreaper
