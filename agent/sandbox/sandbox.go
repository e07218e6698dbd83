// Package sandbox defines the protocol in which the hooks of a sandboxed program ask rtsearch what the
// program may do. It has only constants: package hook has the code that asks, and
// diagnose/internal/sandbox the code that answers.
//
// Each question has a connection of its own, to a Unix socket. It is a list of fields with a zero byte between
// them: a [Question], the id of the process, and the arguments. The answer is one byte, and then any text.
// That byte is zero to let the call go on, [Pretend], or the errno with which the call has to fail.
//
// It is a part of the agent, and is linked only into a build that runs in the sandbox.
// It is part of rtsearch's implementation, and not for import by other modules.
package sandbox

const (
	// SocketVariable is the environment variable that names the socket. Without it, the hooks do nothing.
	SocketVariable = "RTSEARCH_SANDBOX"
	// SupervisedVariable is set if the kernel shows rtsearch each system call, so that the hooks only ask about names.
	SupervisedVariable = "RTSEARCH_SUPERVISED"
	// EnterVariable is set if a debugger starts the program, which then has to enter the sandbox by itself.
	// Its value is the number of an inherited Landlock ruleset, or "-".
	EnterVariable = "RTSEARCH_ENTER"
)

// Pretend is the answer that has a call report success, and do nothing.
const Pretend = 255

// A Question names what a program is about to do.
type Question string

// The questions about files. The argument is an absolute path.
const (
	MayOpen       Question = "open"        // to write to it; the flags of open(2) come before the path
	MayCreate     Question = "create"      // a folder, a link or a special file
	MayRemove     Question = "remove"      // or give it another name
	MayReplace    Question = "replace"     // by a rename
	MayChange     Question = "change"      // its size, mode, owner, times or attributes
	MayChangeLink Question = "change-link" // the same, but a symbolic link is not followed
	MayLink       Question = "link"        // make a hard link to it
)

// The questions about sockets. The arguments are "tcp" or "udp", the working folder, and a struct sockaddr.
const (
	MayConnect Question = "connect" // or send a datagram
	MayBind    Question = "bind"
	HasBound   Question = "bound" // it tells the address that a socket has got
)

// The other questions.
const (
	MaySignal Question = "signal" // a process, as kill(2) names it
	MayLookUp Question = "lookup" // a name; the text has its addresses, or is empty if the resolver is to find them
	Enter     Question = "enter"  // the text has the working folder, and then environment variables
)

// With these questions, a program that has entered by itself on Linux comes under a seccomp filter.
const (
	Filter    Question = "filter"    // the text has the number of seccomp(2) in two bytes and then the filter, or is empty
	Supervise Question = "supervise" // the argument is the descriptor of the filter's listener
)
