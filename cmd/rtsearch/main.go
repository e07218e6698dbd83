// Rtsearch is Ctrl+F for a running Go program: it pauses the program where a
// text appears. Run "rtsearch help" for its commands.
package main

import (
	"os"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/cli"
	"github.com/rtsearch/rtsearch/internal/ctty"
	"github.com/rtsearch/rtsearch/internal/debugserver"
	"github.com/rtsearch/rtsearch/internal/pid1"
	"github.com/rtsearch/rtsearch/internal/subreaper"
)

func main() {
	// This executable also serves as the init of a container, as the leader of a program's terminal session, as the
	// placeholder of debugserver, as the parent of exec's command, and as the go command's -toolexec.
	// In those roles, the Intercept functions do not return.
	pid1.Intercept()
	ctty.Intercept()
	debugserver.Intercept()
	subreaper.Intercept()
	instrument.Intercept()

	os.Exit(cli.Run(os.Args[1:]))
}
