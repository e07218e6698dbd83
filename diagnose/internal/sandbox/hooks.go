package sandbox

// This file answers the hooks in a program's standard library, which ask what the program
// may do. The protocol is described where [protocol.Question] is declared.

import (
	"strconv"
	"strings"
	"syscall"

	protocol "github.com/rtsearch/rtsearch/agent/sandbox"
)

// answerHook returns the encoded answer to an encoded question. It returns nil if the question is malformed.
func (b *Box) answerHook(request []byte) []byte {
	fields := strings.SplitN(string(request), "\x00", 3) // the question, the process's id, and the arguments
	if len(fields) != 3 {
		return nil
	}
	question := protocol.Question(fields[0])
	pid, _ := strconv.Atoi(fields[1])
	result, text := b.replyToHook(question, pid, fields[2])
	return append(encodeDecision(question, result), text...)
}

// replyToHook decides on a question from the process pid. The replies to some questions also have a text.
func (b *Box) replyToHook(question protocol.Question, pid int, arguments string) (_ decision, text string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	switch question {
	case protocol.MayOpen:
		flagsText, path, _ := strings.Cut(arguments, "\x00")
		flags, _ := strconv.Atoi(flagsText)
		return b.replyAboutFile(pid, writeCall{question: question, path: path, openFlags: flags})
	case protocol.MayCreate, protocol.MayRemove, protocol.MayReplace,
		protocol.MayChange, protocol.MayChangeLink, protocol.MayLink, mayStartIn:
		return b.replyAboutFile(pid, writeCall{question: question, path: arguments})
	case protocol.MayConnect, protocol.MayBind, protocol.HasBound:
		network, rest, _ := strings.Cut(arguments, "\x00")
		dir, sockaddr, _ := strings.Cut(rest, "\x00")
		return b.checkSocket(pid, question, network, parseSockaddr([]byte(sockaddr), dir)), ""
	case protocol.MaySignal:
		target, _ := strconv.Atoi(arguments)
		return b.checkSignal(pid, target), ""
	case protocol.MayLookUp:
		return b.checkLookup(arguments)

	// A program that a debugger has started asks the last three questions. See [Box.PrepareForDebugger].
	case protocol.Enter:
		b.recordLeader(pid)
		return proceed, strings.Join(b.run.entrance, "\x00")
	case protocol.Filter:
		return proceed, b.confiner.filterFor(pid)
	case protocol.Supervise:
		listener, _ := strconv.Atoi(arguments)
		if err := b.confiner.adopt(b, pid, listener); err != nil {
			return errnoOf(err), ""
		}
		return proceed, ""
	}
	return syscall.EINVAL, ""
}
