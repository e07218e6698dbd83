// Package process starts, resumes and ends a program under Delve. It knows nothing of searches.
//
// A program that it launches does not outlive this process, even if this process is killed.
// A program that it attaches to does, and so does each descendant that it attaches to.
//
// # Files
//
//   - process.go has the Process type, and run.go resumes the program.
//   - launch.go and attach.go create a Process, and exit.go ends it.
//   - command.go starts a first process that stays outside the debugger, such as make.
//   - tree.go and the announce files find the probed processes that a program starts.
//   - The backend files choose what stops and resumes threads for Delve: package ptrace where
//     that works, package debuggee on Windows, debugserver on macOS and with the build tag debugserver,
//     and Delve's own code elsewhere.
//   - The streams files connect the program to a terminal or to files.
//   - The watcher and journal files prepare for the death of this process.
//   - The executable, permission and status files ask the operating system about a process.
package process
