// Package monkey finds the crashes that a bad network, an odd reply or an impatient user would cause in a web
// service. docs/monkey.md describes it for users. The design follows the paper "Automatic and Scalable Fault
// Detection for Mobile Applications".
//
// A monkey is an automatic client. It starts its own instance of the program in a sandbox, explores it, and then
// induces the faults of one family. The program is built with hooks that inject the fault named in a request's
// header, and that report routes, outside calls and panics as events in a pipe.
//
// # Types
//
// A campaign is one run or replay. It owns the binary, the sandbox, and the findings that all monkeys share.
// An instance is one process of the program. A session is an HTTP client of one instance, with its cookies and
// its login. A transaction is everything that one request has caused. A monkey drives one session at a time,
// and opens a new session after each crash.
//
// # Files
//
// Starting a campaign:
//
//	config.go, guide.go     the user's settings
//	campaign.go             the build and the sandbox
//	service.go              [Run], and the rounds of monkeys
//	testmode.go             faults in the program's tests, for a program that is not a service
//	testpackage.go          building and running the test binaries for that
//	replay.go, debug.go     [Replay], and a replay under the debugger
//
// Talking to the program:
//
//	instance.go, events.go  the process and its pipe
//	startup.go, router.go   the servers and the routes that the process reports
//	request.go, fault.go    what is sent
//	session.go, login.go    cookies, CSRF tokens and the login
//	exchange.go             sending a request, and waiting until it is over or hangs
//	transaction.go          what the events say about a request
//	crash.go                which panics and exits are crashes
//
// What a monkey does:
//
//	monkey.go               its life, and restarts after crashes
//	explore.go, guess.go    finding a working request for each handler
//	links.go, forms.go      the requests that a reply offers
//	samples.go, invalid.go  valid and invalid values for inputs
//	inducer.go, induce.go   choosing faults, and trying them
//	shrink.go               the shortest sequence of requests for a crash
//
// Results:
//
//	findings.go             the state that monkeys share
//	buckets.go, coverage.go the crashes, and the routes and calls that were reached
//	refusals.go             crashes that the sandbox may have caused
//	blocked.go, reach.go    runs that must not pass, because too little was tried
//	report.go, curl.go      the [Report]
//	format.go, store.go     the report as JSON Lines, and the crashes that are kept for --replay
//	page.go                 the report as HTML; the subpackage report writes it for the terminal
//
// This package is part of rtsearch's implementation, and is not for import by other modules.
package monkey
