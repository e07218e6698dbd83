//go:build linux

package main

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/rtsearch/rtsearch/internal/environ"
)

func init() { chapters["containers"] = followContainers }

// followContainers has a script in the place of docker, which leads to other daemons and
// records on this machine. container_linux_test.go has the tests with real containers.
func followContainers(r reader) {
	r = r.inOwnModule()
	bin, elsewhere := r.TempDir(), newCache(r.T, r.dir)
	docker := fmt.Sprintf("#!/bin/sh\nshift 3\nXDG_CACHE_HOME=%s XDG_RUNTIME_DIR=%[1]s TMPDIR=%[1]s exec \"$@\"\n", elsewhere)
	must(r.T, os.WriteFile(filepath.Join(bin, "docker"), []byte(docker), 0o700))
	r.env = environ.With(r.env, "PATH="+bin+":"+environ.Get(r.env, "PATH"))
	started := r.runLine("docker exec -i shop rtsearch run --detach --json", 0, `"listening"`)
	defer r.runLine("docker exec -i shop rtsearch stop", 0, ``)
	startOnTerminal(r.T, r.dir, inShell("tail -n +1 -f "+logOf(started))).expect(`the text`)

	r.runShown(`rtsearch where --via 'docker exec -i shop' "the text"`, 0, `(?s)\nmain.go:15: .*rtsearch find --via 'docker exec -i shop' --at main.go:15 `)
	r.runShown(`rtsearch where --via 'docker exec -i shop' --map /srv/www=. "the text"`, 0, `\nmain.go:15: `)
	r.runLine(r.shownCommand(`rtsearch find --via 'docker exec -i shop' "the text"`, "--restart"), 0, `\nmain.go:\d+:\d+: match`)
	connect := r.shownCommand(`rtsearch connect -- docker exec -i shop`, "")
	tty := startOnTerminal(r.T, r.dir, inShell("env PATH="+bin+`:"$PATH" `+connect))
	tty.expect(`connected to`)
	tty.send("\x03")
	tty.expectExit(0)
}
