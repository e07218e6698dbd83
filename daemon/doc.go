// Package daemon runs one program under the debugger, and serves it to any number of clients. It
// offers the API of package api and the Debug Adapter Protocol (DAP), each on a websocket.
//
// daemon.go has the server, config.go says what it runs, record.go begins the record of each run, and
// pipe.go connects clients in this process. A request passes down through the packages in daemon/internal:
//
//	socket        accepts a client's websocket
//	rpc, adapter  decode JSON-RPC and DAP
//	engine        runs the requests of all clients in turn, and publishes each state
//	session       searches, steps and inspects one program
//	remote        writes the query into the agent's memory, and reads matches from there
//	process       launches, resumes and ends the program, through Delve
//	debugger      is Delve's debugger, where Delve compiles
//	ptrace        stops and resumes threads for Delve, on Linux
//	debuggee      does the same on Windows
//
// Package registry, beside them, keeps the state files by which clients find a daemon. Package where
// answers from the record, without the engine.
//
// Delve's own backends collect the exit status of any child process. So a process has one [Daemon]
// at a time, and starts no other child while the program runs.
//
// This package is part of rtsearch's implementation, and is not for import by other modules. It lies
// outside an internal folder only so that rtsearch's command line can reach it. Use packages
// daemon/api and daemon/client instead.
package daemon
