package confined

import (
	"crypto/rand"
	"flag"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"testing"
)

var (
	home     = flag.String("home", "", "a folder outside the module")
	live     = flag.String("live", "", "the address of a server, which most tests must not use")
	database = flag.String("database", "", "the address of the server that TestPing uses")
)

func check(t *testing.T, err error) {
	if err != nil {
		t.Fatal(err)
	}
}

func TestReset(t *testing.T) { check(t, Reset(*home+"/notes", t.TempDir())) }
func TestPing(t *testing.T)  { check(t, Ping(*live, *database)) }

func TestLog(t *testing.T) {
	check(t, Log(*home+"/log"))
	if One() != 1 {
		t.Fail()
	}
}

func TestRandomName(t *testing.T) {
	_ = os.WriteFile(*home+"/"+rand.Text(), nil, 0o666)
	if One() != 1 {
		t.Fail()
	}
}

// TestContainer asks one server for the address of another, which is new in each run.
func TestContainer(t *testing.T) {
	conn, err := net.Dial("tcp", *live)
	check(t, err)
	address, err := io.ReadAll(conn)
	check(t, err)
	n := One()
	_, err = net.Dial("tcp", string(address))
	check(t, err)
	if n != 1 {
		t.Fail()
	}
}

func TestWritesHome(t *testing.T) {
	One()
	check(t, os.WriteFile(*home+"/written", nil, 0o666))
}

func TestTools(t *testing.T) {
	One()
	server := httptest.NewServer(http.NotFoundHandler())
	defer server.Close()
	_, err := http.Get(server.URL)
	check(t, err)
	check(t, os.WriteFile("made", nil, 0o666))
	for _, words := range [][]string{{"git", "init", "-q", t.TempDir()}, {"go", "list", "."}} {
		if output, err := exec.Command(words[0], words[1:]...).CombinedOutput(); err != nil {
			t.Fatalf("%s: %v: %s", words, err, output)
		}
	}
}
