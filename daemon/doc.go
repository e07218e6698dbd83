// Package daemon owns one program under the debugger, and serves it to any
// number of clients: the API of package api and DAP, each on a websocket.
//
// Delve collects the status of any child process. So a process has one [Daemon]
// at a time, and starts no other child while the program runs.
package daemon
