package main

import (
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
)

const caddyScope = "github.com/caddyserver/..."

func (b *bench) plainCaddy() string { return b.build("caddy", "./caddy", "go", "build") }

func (b *bench) probedCaddy() string {
	return b.build("caddy-probed", "./caddy", scoped(caddyScope, "net/http/...", "net/url", "net/textproto", "text/...", "go.uber.org/zap/...")...)
}

const caddyfile = `{
	admin off
	persist_config off
	auto_https off
	storage file_system ROOT/storage
}
http://ADDRESS {
	bind 127.0.0.1
	root * ROOT
	log {
		output file /dev/null {
			roll_disabled
		}
	}
	header X-Served-For "{http.request.remote.host} {http.request.uri.path}"
	@product path_regexp id ^/products/(\d+)$
	respond @product "Product {re.id.1}, as {query.view}, for {header.User-Agent}"
	templates /page.html
	file_server
}
`

const template = `<h1>{{.Req.URL.Path | upper}}</h1>{{range $i := until 20}}<p>{{$i}}: {{placeholder "http.request.host"}}</p>{{end}}`

var paths = []string{"/products/42?view=summary", "/page.html", "/notes.txt"}

// A server is a running Caddy.
type server struct {
	*subject
	address string
	client  http.Client
}

// serve starts Caddy with a function that takes its arguments, and waits until it listens.
func (b *bench) serve(start func(args ...string) *subject) *server {
	free := must(net.Listen("tcp", "127.0.0.1:0"))
	check(free.Close())
	s, root := &server{address: free.Addr().String()}, must(os.MkdirTemp(b.scratch, ""))
	for name, text := range map[string]string{
		"Caddyfile": strings.NewReplacer("ROOT", root, "ADDRESS", s.address).Replace(caddyfile),
		"page.html": template,
		"notes.txt": strings.Repeat("A line in a file that is served as it is.\n", 50),
	} {
		check(os.WriteFile(filepath.Join(root, name), []byte(text), 0o666))
	}
	s.subject = start("run", "--config", filepath.Join(root, "Caddyfile"))
	s.client.Transport = &http.Transport{MaxIdleConnsPerHost: clients}
	for range time.Tick(50 * time.Millisecond) {
		s.ask() // which fails if it has ended
		if conn, err := net.Dial("tcp", s.address); err == nil {
			check(conn.Close())
			break
		}
	}
	return s
}

const clients, requests = 8, 2400

// load makes requests, and returns how long they took.
func (s *server) load() time.Duration {
	start := time.Now()
	var group sync.WaitGroup
	for range clients {
		group.Go(func() {
			for i := range requests / clients {
				response := must(s.client.Get("http://" + s.address + paths[i%len(paths)]))
				if n := must(io.Copy(io.Discard, response.Body)); response.StatusCode != http.StatusOK || n == 0 {
					log.Panicf("%s: %s, with %d bytes", response.Request.URL, response.Status, n)
				}
				check(response.Body.Close())
			}
		})
	}
	group.Wait()
	return time.Since(start)
}

// caddyProbes compares processor time. The time on the clock would have the clients' share in it.
func (b *bench) caddyProbes() (medians []time.Duration, ratios []float64) {
	var servers []*server
	for _, binary := range []string{b.plainCaddy(), b.probedCaddy()} {
		servers = append(servers, b.serve(func(args ...string) *subject { return b.start(nil, append([]string{binary}, args...)...) }))
	}
	for _, query := range queries(*literal, *pattern) {
		servers = append(servers, b.serve(func(args ...string) *subject { return b.trace(query, b.probedCaddy(), args...) }))
	}
	var measures []func() time.Duration
	for _, s := range servers {
		defer s.stopClean()
		measures = append(measures, func() time.Duration {
			before := s.ask()
			s.load()
			return s.ask() - before
		})
	}
	return compare(*rounds, measures...)
}

// caddyUnderFind compares a search to a debug build that runs with no debugger.
func (b *bench) caddyUnderFind(debug string, pkg string) {
	plain := b.serve(func(args ...string) *subject { return b.start(nil, append([]string{debug}, args...)...) })
	defer plain.stopClean()
	searched := b.serve(func(args ...string) *subject {
		return b.start([]string{"find", "--all", "-e", *literal}, append([]string{pkg, "--"}, args...)...)
	})
	defer searched.stopClean()
	medians, ratios := compare(*rounds, searched.load, plain.load)
	rate := func(d time.Duration) string { return fmt.Sprintf("%.0f", requests/d.Seconds()) }
	row("Requests a second", rate(medians[1]), rate(medians[0]), ratios[1])
}
