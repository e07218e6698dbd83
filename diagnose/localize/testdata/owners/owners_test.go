package owners

import (
	"bufio"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"
)

var (
	shared, secure *httptest.Server
	raw            net.Listener
	queues         = map[string]chan Job{"Range": make(chan Job, 1), "Select": make(chan Job, 8), "Receive": make(chan Job)}

	handler = http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) { Visit(r.URL.Path[1:]) })
)

func TestMain(m *testing.M) {
	if os.Getenv("AS_CHILD") != "" {
		Visit("Child")
		return
	}
	Visit("Main")
	shared, secure = httptest.NewServer(handler), httptest.NewUnstartedServer(handler)
	secure.EnableHTTP2 = true
	secure.StartTLS()
	raw, _ = net.Listen("tcp", "127.0.0.1:0")
	go func() {
		conn, _ := raw.Accept()
		way, _ := bufio.NewReader(conn).ReadString('\n')
		Visit(strings.TrimSpace(way))
		conn.Close()
	}()
	go Range(relayed)
	go func() { relayed <- <-inbox }()
	go Range(queues["Range"])
	go Select(queues["Select"], nil)
	go Receive(queues["Receive"])
	m.Run()
}

func TestParallel(t *testing.T) {
	Visit("SetUp")
	parents := httptest.NewServer(handler)
	var begun, ended sync.WaitGroup // these keep both subtests running throughout
	begun.Add(2)
	ended.Add(2)
	for _, n := range []string{"1", "2"} {
		t.Run(n, func(t *testing.T) {
			t.Parallel()
			t.Fail()
			begun.Done()
			begun.Wait()
			defer ended.Wait()
			defer ended.Done()
			own := httptest.NewServer(handler)
			for range 50 {
				Visit("Parallel" + n)
				var work sync.WaitGroup
				work.Add(2)
				go func() { go func() { Visit("Goroutine" + n); work.Done() }() }()
				time.AfterFunc(0, func() { Visit("Timer" + n); work.Done() })
				for way, server := range map[string]*httptest.Server{"Own": own, "Parents": parents, "Shared": shared, "Secure": secure} {
					work.Go(func() { get(server, way+n) })
				}
				for way, queue := range queues {
					for range 3 {
						job := Job{way + n, make(chan struct{})}
						queue <- job
						work.Go(func() { <-job.Done })
					}
				}
				work.Wait()
			}
		})
	}
}

func get(server *httptest.Server, way string) {
	reply, err := server.Client().Get(server.URL + "/" + way)
	if err != nil {
		panic(err)
	}
	io.Copy(io.Discard, reply.Body)
	reply.Body.Close()
}

var late = make(chan bool)

func TestLate(t *testing.T) {
	t.Fail()
	go func() { <-late; Visit("Late"); late <- true }()
}

func TestAfterLate(t *testing.T) {
	t.Fail()
	late <- true
	<-late
}

var inbox, relayed = make(chan Job), make(chan Job)

func TestDirect(t *testing.T) {
	t.Fail()
	job := Job{"", make(chan struct{})}
	relayed <- job
	<-job.Done
}

func TestRelayed(t *testing.T) {
	t.Fail()
	job := Job{"Relayed", make(chan struct{})}
	inbox <- job
	<-job.Done
}

func TestRawServer(t *testing.T) {
	t.Fail()
	conn, _ := net.Dial("tcp", raw.Addr().String())
	fmt.Fprintln(conn, "Raw")
	io.Copy(io.Discard, conn)
}

func TestChildProcess(t *testing.T) {
	t.Fail()
	t.Setenv("AS_CHILD", "1")
	exec.Command(os.Args[0]).Run()
}

func TestBubble(t *testing.T) {
	t.Fail()
	synctest.Test(t, func(*testing.T) { go Visit("Bubble") })
}

func TestNested(t *testing.T) {
	t.Fail()
	testing.RunTests(regexp.MatchString, []testing.InternalTest{{Name: "TestInner", F: func(*testing.T) { Visit("Nested") }}})
}

func FuzzSeeds(f *testing.F) {
	f.Add("Seed")
	f.Fuzz(func(t *testing.T, way string) { t.Fail(); Visit(way) })
}

func Example() {
	Visit("Example")
	// Output: something
}
