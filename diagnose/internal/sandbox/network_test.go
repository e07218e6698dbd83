//go:build linux || darwin

package sandbox

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"os/exec"
	"slices"
	"strings"
	"syscall"
	"testing"
)

// servers starts a TCP, a UDP and a Unix server that the program has not started, and returns their addresses.
func (w *world) servers() (tcp, udp, unix string) {
	dir, err := os.MkdirTemp("", "") // which is short enough for a socket
	w.must(err)
	unix = realPath(dir) + "/s"
	stream, err := net.Listen("tcp", "127.0.0.1:0")
	w.must(err)
	packets, err := net.ListenPacket("udp", "127.0.0.1:0")
	w.must(err)
	local, err := net.Listen("unix", unix)
	w.must(err)
	w.Cleanup(func() { _, _, _, _ = stream.Close(), packets.Close(), local.Close(), os.RemoveAll(dir) })
	return stream.Addr().String(), packets.LocalAddr().String(), unix
}

func TestServersOfOthersNeedAFlag(t *testing.T) {
	inBothModes(t, func(w *world) {
		tcp, udp, unix := w.servers()
		b := w.acquire()
		w.expectRefusal(b, "dial|tcp|"+tcp, "--allow="+tcp)
		w.expectRefusal(b, "dial|tcp|"+strings.Replace(tcp, "127.0.0.1", "localhost", 1), "--allow="+tcp)
		w.expectRefusal(b, "dial|udp|"+udp, "--allow="+udp)
		w.expectRefusal(b, "send|"+udp, "--allow="+udp)
		w.expectRefusal(b, "dial|unix|"+unix, "--allow="+unix)
		w.expectRefusal(b, "lookup|db.test", "--allow=db.test")

		w.config.Permit.Connect = []string{tcp, unix}
		b = w.acquire()
		w.expect(b, "dial|tcp|"+tcp, "ok", "dial|unix|"+unix, "ok")
		w.expectRefusal(b, "send|"+udp, "--allow="+udp)

		w.config.Permit.Connect = []string{"localhost"}
		w.expect(w.acquire(), "dial|tcp|"+tcp, "ok", "send|"+udp, "ok")
	})
}

func TestOwnServersNeedNone(t *testing.T) {
	inBothModes(t, func(w *world) {
		w.expect(w.acquire(), "dial-own|tcp|127.0.0.1:0", "ok", "dial-own|unix|socket", "ok", "dial-own|unix|$TMPDIR/s", "ok", "dial-child", "ok")
	})
}

func TestChildrenWithoutHooksCannotConnect(t *testing.T) {
	w := newWorld(t, false)
	tcp, _, _ := w.servers()
	b := supervised(w)
	w.create("dial.sh", fmt.Sprintf(`unset RTSEARCH_SANDBOX; "$SUBJECT" 'dial|tcp|%s' | grep -x ok`, tcp))
	w.expectRefusal(b, "sh|sh "+w.dir+"/dial.sh", "--allow="+tcp)
}

func TestMutantConnectsOnlyWhereTheBaselineDid(t *testing.T) {
	inBothModes(t, func(w *world) {
		tcp, _, unix := w.servers()
		other, _, _ := w.servers()
		b := w.acquire()
		b.RecordServers()
		steps := []string{"dial|tcp|" + tcp, "ok", "dial|unix|" + unix, "ok", "dial-own|tcp|127.0.0.1:0", "ok"}
		w.expect(b, steps...)
		servers := b.RecordedServers()
		if !slices.Equal(servers, []string{unix, tcp}) {
			w.Errorf("the baseline has connected to %q", servers)
		}
		w.must(b.Reset())
		b.AllowServers(servers)
		w.expect(b, steps...)
		w.expectRefusal(b, "dial|tcp|"+other, "--allow="+other)
	})
}

// This asks the box itself, so that no socket is aimed at another machine.
func TestOtherMachinesNeedAFlag(t *testing.T) {
	w := newWorld(t, true)
	w.config.Permit.Connect = []string{"192.0.2.2", "192.0.2.3:443"}
	b := w.acquire()
	for address, want := range map[string]answer{"192.0.2.1:80": syscall.EACCES, "192.0.2.2:80": proceed, "192.0.2.3:80": syscall.EACCES, "192.0.2.3:443": proceed} {
		if got := b.checkConnect(os.Getpid(), endpoint{"tcp", netip.MustParseAddrPort(address)}); got != want {
			t.Errorf("%s: got %d, want %d", address, got, want)
		}
	}
}

func TestSignalsToOthersAreRefused(t *testing.T) {
	inBothModes(t, func(w *world) {
		bystander := exec.Command("cat")
		input, err := bystander.StdinPipe()
		w.must(err)
		w.must(bystander.Start())
		w.expectRefusal(w.acquire(), fmt.Sprint("kill|", bystander.Process.Pid), "")
		w.must(input.Close())
		w.must(bystander.Wait())
	})
}
