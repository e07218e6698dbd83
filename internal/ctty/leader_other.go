//go:build !unix

package ctty

// interceptJobs does nothing, because this system has no sessions.
func interceptJobs() {}
