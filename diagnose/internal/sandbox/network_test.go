package sandbox

import (
	"fmt"
	"net"
	"net/netip"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// startForeignServer starts a TCP server in the test's own process, and returns its address.
func (f *fixture) startForeignServer() string {
	server, err := net.Listen("tcp", "127.0.0.1:0")
	f.must(err)
	f.Cleanup(func() { server.Close() })
	return server.Addr().String()
}

func TestForeignServersNeedAFlag(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		tcp, other := f.startForeignServer(), f.startForeignServer()
		b := f.newBox()
		f.expectRefusal(b, "dial|tcp|"+tcp, "--allow="+tcp)
		f.expectRefusal(b, "dial|tcp|"+strings.Replace(tcp, "127.0.0.1", "localhost", 1), "--allow="+tcp)
		f.expectRefusal(b, "lookup|db.test", "--allow=db.test")

		f.config.Permit.Connect = []string{tcp}
		b = f.newBox()
		f.expect(b, succeeds("dial|tcp|"+tcp))
		f.expectRefusal(b, "dial|tcp|"+other, "--allow="+other)

		f.config.Permit.Connect = []string{"localhost"}
		f.expect(f.newBox(), succeeds("dial|tcp|"+tcp), succeeds("dial|tcp|"+other))
	})
}

func TestDatagramsNeedAFlag(t *testing.T) {
	testenv.SkipOnWine(t, "it lacks an option that package net sets for UDP")
	withKernelAndWithHooks(t, func(f *fixture) {
		server, err := net.ListenPacket("udp", "127.0.0.1:0")
		f.must(err)
		defer server.Close()
		udp := server.LocalAddr().String()
		b := f.newBox()
		for _, verb := range []string{"dial|udp|", "send|", "send-message|"} {
			f.expectRefusal(b, verb+udp, "--allow="+udp)
		}
		f.config.Permit.Connect = []string{"localhost"}
		f.expect(f.newBox(), succeeds("send|"+udp))
	})
}

func TestOwnServerNeedsNoFlag(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) { f.expect(f.newBox(), succeeds("dial-own|tcp|127.0.0.1:0")) })
}

func TestServerOfAChildNeedsNoFlag(t *testing.T) {
	testenv.SkipOnWine(t, "its table of sockets does not say whose they are")
	withKernelAndWithHooks(t, func(f *fixture) { f.expect(f.newBox(), succeeds("dial-child")) })
}

func TestOnlyForeignUnixSocketsNeedAFlag(t *testing.T) {
	testenv.SkipOnWine(t, "it has no Unix sockets")
	withKernelAndWithHooks(t, func(f *fixture) {
		dir, err := os.MkdirTemp("", "") // the path from TempDir could be too long for a socket
		f.must(err)
		f.Cleanup(func() { _ = os.RemoveAll(dir) })
		unix := filepath.Join(realPath(dir), "s")
		server, err := net.Listen("unix", unix)
		f.must(err)
		f.Cleanup(func() { server.Close() })

		b := f.newBox()
		f.expect(b, succeeds("dial-own|unix|socket"), succeeds("dial-own|unix|$TMPDIR/s"))
		f.expectRefusal(b, "dial|unix|"+unix, "--allow="+unix)

		b.RecordServers()
		f.expect(b, succeeds("dial|unix|"+unix))
		servers := b.RecordedServers()
		f.must(b.Reset())
		b.AllowServers(servers)
		f.expect(b, succeeds("dial|unix|"+unix))

		f.config.Permit.Connect = []string{unix}
		f.expect(f.newBox(), succeeds("dial|unix|"+unix))
	})
}

func TestChildrenWithoutHooksCannotConnect(t *testing.T) {
	f := newFixture(t)
	tcp := f.startForeignServer()
	b := f.newSupervisedBox()
	f.createFile("dial.sh", fmt.Sprintf(`unset RTSEARCH_SANDBOX; "$SUBJECT" 'dial|tcp|%s' | grep -x ok`, tcp))
	f.expectRefusal(b, "sh|sh "+f.dir+"/dial.sh", "--allow="+tcp)
}

func TestRunConnectsOnlyToRecordedServers(t *testing.T) {
	withKernelAndWithHooks(t, func(f *fixture) {
		tcp := f.startForeignServer()
		other := f.startForeignServer()
		steps := []step{succeeds("dial|tcp|" + tcp), succeeds("dial-own|tcp|127.0.0.1:0")}

		b := f.newBox()
		b.RecordServers()
		f.expect(b, steps...)
		servers := b.RecordedServers()
		if want := []string{tcp}; !slices.Equal(servers, want) {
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
