// Package sandbox defines the protocol in which the hooks of a sandboxed program ask rtsearch what the
// program may do. It has only constants: package hook has the code that asks, and
// diagnose/internal/sandbox the code that answers.
//
// For each question, the program makes a new connection to a Unix socket. It sends a list of fields with a zero
// byte between them: a [Question], the id of the process, and the arguments. It then shuts down its side of the
// connection. The answer is one byte, which some questions follow with a text. That byte is zero to let the
// call go on, or [Pretend], or else the errno with which the call has to fail. No answer counts as EACCES.
//
// On Windows, a named pipe takes the place of the socket, and a question and its answer are one message each.
// The answer starts with two bytes, low byte first, which hold an error code of Windows. The hooks there also ask
// [MayOpen] before a read, and the text of an answer about a file is a path that the call has to use instead.
//
// It is a part of the agent, and is linked only into a build that runs in the sandbox.
// It is part of rtsearch's implementation, and not for import by other modules.
package sandbox

// The environment variables that tell a program about its sandbox.
const (
	// SocketVariable holds the path of the socket. Without it, the hooks do nothing.
	SocketVariable = "RTSEARCH_SANDBOX"
	// SupervisedVariable is set if a seccomp filter shows rtsearch the program's system calls. The
	// hooks then ask nothing about files, sockets or signals, but they still ask [MayLookUp].
	SupervisedVariable = "RTSEARCH_SUPERVISED"
	// EnterVariable is set if a debugger starts the program, which then has to enter the sandbox by itself.
	// Its value is the file descriptor of an inherited Landlock ruleset, or "-" if there is no ruleset.
	EnterVariable = "RTSEARCH_ENTER"
)

// Pretend is the answer that makes a call report success without doing anything.
const Pretend = 255

// These constants are for Windows.
const (
	// NoFollow is a flag of [MayOpen] that stands for O_NOFOLLOW, which Windows lacks.
	NoFollow = 1 << 30
	// MaxMessage is the most bytes of a question or an answer. It has room for the longest path.
	MaxMessage = 128 << 10
)

// A Question names what a program is about to do, or what it needs to know.
type Question string

// The questions about files. The last argument of each is the file's absolute path.
const (
	MayOpen       Question = "open"        // open the file for writing; the first argument is the flags of open(2)
	MayCreate     Question = "create"      // create a folder, a link or a special file
	MayRemove     Question = "remove"      // remove the file, or rename it to another path
	MayReplace    Question = "replace"     // rename another file to this path
	MayChange     Question = "change"      // change the file's size, mode, owner, times or attributes
	MayChangeLink Question = "change-link" // like MayChange, for a call that does not follow a symbolic link
	MayLink       Question = "link"        // make a hard link to the file
)

// The questions about sockets. The arguments are "tcp" for a stream socket or else "udp", the
// working folder, and the bytes of a struct sockaddr. The folder is for the relative path of a Unix socket.
const (
	MayConnect Question = "connect" // connect to the address, or send a datagram to it
	MayBind    Question = "bind"    // bind a socket to the address
	HasBound   Question = "bound"   // not a request: it tells rtsearch which address a socket has after bind(2)
)

// The questions about other processes and hosts.
const (
	// MaySignal asks to send a signal. The argument is the target, as the first argument of kill(2) gives it.
	MaySignal Question = "signal"
	// MayLookUp asks to resolve the host name in its argument. The text of the answer has the host's addresses,
	// with spaces between them. If the text is empty, the program's own resolver is to look the name up.
	MayLookUp Question = "lookup"
)

// The questions with which a program enters the sandbox by itself, in the order in which it asks them.
// Filter and Supervise are asked only on Linux. See [EnterVariable].
const (
	// Enter asks how to set up the process. The text of the answer has the working
	// folder and then environment variables, as "NAME=value", with a zero byte between them.
	Enter Question = "enter"
	// Filter asks for the seccomp filter to install. The text of the answer has the number of the system call
	// seccomp(2) in two bytes, low byte first, and then the filter's code. It is empty if there is no filter.
	Filter Question = "filter"
	// Supervise asks rtsearch to supervise the system calls that the installed
	// filter stops. The argument is the file descriptor of the filter's listener.
	Supervise Question = "supervise"
)
