//go:build !debugserver

package console

import (
	"errors"
	"os"
	"regexp"
	"strconv"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"
)

// isTransparent says whether a program with a relay can behave in all ways as it would without.
const isTransparent = true

// awaitsInput reports whether a process seems to wait for input from the program's terminal.
func (r *Relay) awaitsInput() bool {
	fd, err := unix.Open(r.slave.Name(), unix.O_RDONLY|unix.O_NONBLOCK|unix.O_NOCTTY|unix.O_CLOEXEC, 0)
	if err != nil {
		return true // withholding keys from a program that needs them is the worse mistake
	}
	defer unix.Close(fd)
	if unread, _ := unix.Poll([]unix.PollFd{{Fd: int32(fd), Events: unix.POLLIN}}, 0); unread != 0 {
		return false // the program has not yet read its earlier input
	}
	// Linux lets one process at a time read a terminal. So a read of no bytes fails exactly when another read
	// is waiting.
	if _, err := unix.Read(fd, nil); errors.Is(err, unix.EAGAIN) {
		return true
	}
	// Polling is weaker evidence, so it does not count while a pager reads single keys from the user's terminal.
	return r.user.current.Lflag&unix.ICANON != 0 && r.foregroundPolls()
}

// foregroundPolls reports whether a process in the foreground of the program's terminal may be polling it.
func (r *Relay) foregroundPolls() bool {
	foreground, err := unix.IoctlGetInt(r.masterFD, unix.TIOCGPGRP)
	if err != nil || foreground == 0 {
		return false
	}
	processes, _ := procfs.AllProcs()
	for _, p := range processes {
		if group, _ := unix.Getpgid(p.PID); group == foreground && polls(p.PID, r.slave.Name()) {
			return true
		}
	}
	return false
}

// These match the kernel function in /proc/PID/task/TID/wchan, and two lines of /proc/PID/fdinfo/FD.
var (
	selectOrPoll = regexp.MustCompile(`^(poll_schedule_timeout|do_select|core_sys_select|do_poll|do_sys_poll)`)
	openFlags    = regexp.MustCompile(`(?m)^flags:\s*(\d+)`)
	epollTarget  = regexp.MustCompile(`(?m)^tfd:\s*(\d+)`)
)

// polls reports whether a process has the terminal in an epoll set or open for
// reads that do not block. It also counts any wait in select or poll, since /proc does not say for which files.
func polls(pid int, terminal string) bool {
	threads, _ := procfs.AllThreads(pid)
	for _, thread := range threads {
		if function, _ := thread.Wchan(); selectOrPoll.MatchString(function) {
			return true
		}
	}
	// Package procfs does not parse the members of an epoll set, so fdinfo is read by hand.
	process := "/proc/" + strconv.Itoa(pid)
	isTerminal := func(fd string) bool {
		target, _ := os.Readlink(process + "/fd/" + fd)
		return target == terminal || target == keyboardPath
	}
	files, _ := os.ReadDir(process + "/fdinfo")
	for _, file := range files {
		info, _ := os.ReadFile(process + "/fdinfo/" + file.Name())
		if match := openFlags.FindSubmatch(info); match != nil {
			flags, _ := strconv.ParseInt(string(match[1]), 8, 64)
			if flags&unix.O_NONBLOCK != 0 && flags&unix.O_ACCMODE != unix.O_WRONLY && isTerminal(file.Name()) {
				return true
			}
		}
		for _, match := range epollTarget.FindAllSubmatch(info, -1) {
			if isTerminal(string(match[1])) {
				return true
			}
		}
	}
	return false
}
