//go:build linux || darwin

package sandbox

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// startForeignServers starts a TCP, a UDP and a Unix server in the test's own process,
// and returns their addresses.
func (f *fixture) startForeignServers() (tcp, udp, unix string) {
	dir, err := os.MkdirTemp("", "") // the path from TempDir could be too long for a socket
	f.must(err)
	f.Cleanup(func() { _ = os.RemoveAll(dir) })
	unix = realPath(dir) + "/s"

	tcpServer, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	f.Cleanup(func() { tcpServer.Close() })
	udpServer, err := net.ListenPacket("udp", "127.0.0.1:0")
	f.must(err)
	f.Cleanup(func() { udpServer.Close() })
	unixServer, err := net.Listen("unix", unix)
	f.must(err)
	f.Cleanup(func() { unixServer.Close() })
	return tcpServer.Addr().String(), udpServer.LocalAddr().String(), unix
}

func TestForeignServersNeedAFlag(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		tcp, udp, unix := f.startForeignServers()
		b := f.newBox()
		f.expectRefusal(b, "dial|tcp|"+tcp, "--allow="+tcp)
		f.expectRefusal(b, "dial|tcp|"+strings.Replace(tcp, "127.0.0.1", "localhost", 1), "--allow="+tcp)
		f.expectRefusal(b, "dial|udp|"+udp, "--allow="+udp)
		f.expectRefusal(b, "send|"+udp, "--allow="+udp)
		f.expectRefusal(b, "dial|unix|"+unix, "--allow="+unix)
		f.expectRefusal(b, "lookup|db.test", "--allow=db.test")

		f.config.Permit.Connect = []string{tcp, unix}
		b = f.newBox()
		f.expect(b, succeeds("dial|tcp|"+tcp), succeeds("dial|unix|"+unix))
		f.expectRefusal(b, "send|"+udp, "--allow="+udp)

		f.config.Permit.Connect = []string{"localhost"}
		f.expect(f.newBox(), succeeds("dial|tcp|"+tcp), succeeds("send|"+udp))
	})
}

func TestOwnServersNeedNoFlag(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		f.expect(f.newBox(),
			succeeds("dial-own|tcp|127.0.0.1:0"),
			succeeds("dial-own|unix|socket"),
			succeeds("dial-own|unix|$TMPDIR/s"),
			succeeds("dial-child"))
	})
}

func TestChildrenWithoutHooksCannotConnect(t *testing.T) {
	f := newFixture(t)
	tcp, _, _ := f.startForeignServers()
	b := f.newSupervisedBox()
	f.createFile("dial.sh", fmt.Sprintf(`unset RTSEARCH_SANDBOX; "$SUBJECT" 'dial|tcp|%s' | grep -x ok`, tcp))
	f.expectRefusal(b, "sh|sh "+f.dir+"/dial.sh", "--allow="+tcp)
}

func TestRunConnectsOnlyToRecordedServers(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		tcp, _, unix := f.startForeignServers()
		other, _, _ := f.startForeignServers()
		steps := []step{succeeds("dial|tcp|" + tcp), succeeds("dial|unix|" + unix), succeeds("dial-own|tcp|127.0.0.1:0")}

		b := f.newBox()
		b.RecordServers()
		f.expect(b, steps...)
		servers := b.RecordedServers()
		if want := []string{unix, tcp}; !slices.Equal(servers, want) {
			f.Errorf("the recorded servers are %q, want %q", servers, want)
		}

		f.must(b.Reset())
		b.AllowServers(servers)
		f.expect(b, steps...)
		f.expectRefusal(b, "dial|tcp|"+other, "--allow="+other)
	})
}

// This test asks the box directly, so that no socket is aimed at another machine.
func TestOtherMachinesNeedAFlag(t *testing.T) {
	allowed := permit.Set{Connect: []string{"192.0.2.2", "192.0.2.3:443"}}
	f := &fixture{T: t, config: Config{Permit: allowed, hooksOnly: true}}
	b := f.newBox()
	for address, want := range map[string]decision{
		"192.0.2.1:80":  syscall.EACCES,
		"192.0.2.2:80":  proceed,
		"192.0.2.3:80":  syscall.EACCES,
		"192.0.2.3:443": proceed,
	} {
		got := b.checkIPConnect(os.Getpid(), endpoint{"tcp", netip.MustParseAddrPort(address)})
		if got != want {
			t.Errorf("%s: got %d, want %d", address, got, want)
		}
	}
}
