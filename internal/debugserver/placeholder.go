package debugserver

import (
	"fmt"
	"io"
	"os"
	"slices"
	"strconv"
)

// placeholderVariable holds the number of the descriptor that leads from the placeholder to its [Server].
const placeholderVariable = "RTSEARCH_PLACEHOLDER_FD"

// Intercept acts as the placeholder and then exits, if Delve has started this process in place of
// debugserver. Otherwise it returns at once. Call it first in main.
func Intercept() {
	fd, err := strconv.Atoi(os.Getenv(placeholderVariable))
	// Any process that is started at the same moment has the variable too, but not this option of Delve's.
	if err != nil || !slices.Contains(os.Args, "--unmask-signals") {
		return
	}
	// The first time, Delve only wants to know whether that option is accepted.
	if i := slices.Index(os.Args, "-R"); i >= 0 && i+1 < len(os.Args) {
		server := os.NewFile(uintptr(fd), "server")
		fmt.Fprintln(server, os.Args[i+1])
		_, _ = io.Copy(io.Discard, server) // Delve would take an early exit for a failure.
	}
	os.Exit(0)
}
