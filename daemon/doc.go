// Package daemon owns one running program: its debugger and its search.
//
// The program matches its own values, and calls the agent's trap only for a
// match. The daemon keeps a breakpoint there while a search is on. When the
// program stops, every thread that stands at the trap has a match, so the daemon
// queues them all and hands them out one by one before it resumes.
//
// Delve collects the status of any child process. So a process has one
// [Session] at a time, and starts no other child while the program runs.
package daemon
