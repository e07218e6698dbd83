package host

// This file has what only Linux tells of a tree of processes: its orphans, and the addresses on which it listens.

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/prometheus/procfs"
	"golang.org/x/sys/unix"

	"github.com/rtsearch/rtsearch/internal/subreaper"
)

// supervise runs the daemon, and then kills all processes that are left, such as a worker that has made a session
// of its own. The daemon cannot inherit the orphans itself: to reap them, it would take the exit status of its other children.
// Unlike the helper of package subreaper, it lets the daemon end in order when the server dies.
func supervise(ctx context.Context) error {
	_ = unix.Prctl(unix.PR_SET_CHILD_SUBREAPER, 1, 0, 0, 0) // Without it, the daemon still kills the program's process group.
	cmd, err := commandFor(daemonRole)
	if err != nil {
		return err
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = os.Stdin, os.Stdout, os.Stderr
	if err := cmd.Start(); err != nil {
		return err
	}
	context.AfterFunc(ctx, func() { _ = cmd.Process.Signal(unix.SIGTERM) })
	for {
		pid, err := unix.Wait4(-1, nil, 0, nil)
		if pid == cmd.Process.Pid || errors.Is(err, unix.ECHILD) {
			break
		}
	}
	killDescendants()
	return nil
}

// killDescendants kills and reaps the descendants of this process, also those that they start meanwhile.
func killDescendants() {
	const pause = 5 * time.Millisecond
	for deadline := time.Now().Add(stopTimeout); time.Now().Before(deadline); { // A setuid process cannot be killed.
		pid, err := unix.Wait4(-1, nil, unix.WNOHANG, nil)
		if errors.Is(err, unix.ECHILD) {
			return
		}
		if pid > 0 {
			continue
		}
		for _, pid := range subreaper.Descendants(os.Getpid()) {
			_ = unix.Kill(pid, unix.SIGKILL) // The process may have ended meanwhile.
		}
		time.Sleep(pause)
	}
}

// KnowsListeners says whether [Listeners] works on this system.
const KnowsListeners = true

// Listeners returns the TCP addresses on which a process and its descendants listen, one for each port.
// It leaves out the addresses of the daemon's process.
func Listeners(root, daemon int) (addresses []netip.AddrPort) {
	fs, err := procfs.NewDefaultFS()
	if err != nil {
		return nil
	}
	open := make(map[string]bool)
	for _, pid := range append(subreaper.Descendants(root), root) {
		p, err := fs.Proc(pid)
		if err != nil || pid == daemon {
			continue
		}
		targets, _ := p.FileDescriptorTargets() // The process may have ended.
		for _, target := range targets {
			open[target] = true
		}
	}
	// A kernel may lack either protocol.
	v4, _ := fs.NetTCP()  //nolint:staticcheck // Netlink is faster only with very many sockets, and would need another module.
	v6, _ := fs.NetTCP6() //nolint:staticcheck // As above.
	for _, socket := range append(v4, v6...) {
		if socket.St == unix.BPF_TCP_LISTEN && open[fmt.Sprintf("socket:[%d]", socket.Inode)] {
			ip, _ := netip.AddrFromSlice(socket.LocalAddr)
			addresses = append(addresses, netip.AddrPortFrom(ip.Unmap(), uint16(socket.LocalPort)))
		}
	}
	slices.SortStableFunc(addresses, func(a, b netip.AddrPort) int { return cmp.Compare(a.Port(), b.Port()) })
	return slices.CompactFunc(addresses, func(a, b netip.AddrPort) bool { return a.Port() == b.Port() })
}
