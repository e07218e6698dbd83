package main

import (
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

// plainCaddy returns the path of subjects/caddy, built with no probes.
func (b *bench) plainCaddy() string { return b.buildOnce("caddy", "./caddy", "go", "build") }

// probedCaddy returns the path of subjects/caddy, built with probes in Caddy and in the
// libraries that handle its requests.
func (b *bench) probedCaddy() string {
	builder := probedBuilder("github.com/caddyserver/...", "net/http/...", "net/url", "net/textproto", "text/...", "go.uber.org/zap/...")
	return b.buildOnce("caddy-probed", "./caddy", builder...)
}

// copyCaddy copies Caddy's own module to a temporary folder with the given name, and returns that folder.
func (b *bench) copyCaddy(name string) (moduleDir string) {
	moduleDir = b.tempPath(name)
	copyDependency(moduleDir, b.subjectsDir, "github.com/caddyserver/caddy/v2")
	// Our own main package makes Caddy follow the protocol of a subject.
	mainSource := must(os.ReadFile(filepath.Join(b.subjectsDir, "caddy/main.go")))
	check(os.WriteFile(filepath.Join(moduleDir, "cmd/caddy/main.go"), mainSource, 0o666))
	// Download the dependencies now, so that the first build is not charged for that.
	run(command(moduleDir, "go", "list", "-deps", "./cmd/caddy"))
	return moduleDir
}

// caddyfile is Caddy's configuration. startCaddy replaces ROOT and ADDRESS.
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

const pageTemplate = `<h1>{{.Req.URL.Path | upper}}</h1>{{range $i := until 20}}<p>{{$i}}: {{placeholder "http.request.host"}}</p>{{end}}`

// loadPaths are the paths that sendLoad requests: a response with placeholders, a template and a static file.
var loadPaths = []string{"/products/42?view=summary", "/page.html", "/notes.txt"}

const (
	loadClients  = 8    // how many clients sendLoad runs at once
	loadRequests = 2400 // how many requests the clients make in all
)

// A caddyServer is a running Caddy. Its ask method returns the processor time that it has used so far.
type caddyServer struct {
	*subject
	address string
	client  http.Client
}

// startCaddy writes a site for Caddy to serve, calls start with Caddy's command-line
// arguments, and waits until Caddy listens.
func (b *bench) startCaddy(start func(args ...string) *subject) *caddyServer {
	// Listen for a moment to find a free port.
	listener := must(net.Listen("tcp", "127.0.0.1:0"))
	check(listener.Close())
	s := &caddyServer{address: listener.Addr().String()}

	root := must(os.MkdirTemp(b.tempDir, ""))
	for name, text := range map[string]string{
		"Caddyfile": strings.NewReplacer("ROOT", root, "ADDRESS", s.address).Replace(caddyfile),
		"page.html": pageTemplate,
		"notes.txt": strings.Repeat("A line in a file that is served as it is.\n", 50),
	} {
		check(os.WriteFile(filepath.Join(root, name), []byte(text), 0o666))
	}
	s.subject = start("run", "--config", filepath.Join(root, "Caddyfile"))
	s.client.Transport = &http.Transport{MaxIdleConnsPerHost: loadClients}
	for range time.Tick(50 * time.Millisecond) {
		s.ask() // This panics if Caddy has exited.
		if conn, err := net.Dial("tcp", s.address); err == nil {
			check(conn.Close())
			break
		}
	}
	return s
}

// sendLoad makes loadRequests requests, and returns how long they took.
func (s *caddyServer) sendLoad() time.Duration {
	start := time.Now()
	var clients sync.WaitGroup
	for range loadClients {
		clients.Go(func() {
			for i := range loadRequests / loadClients {
				s.get(loadPaths[i%len(loadPaths)])
			}
		})
	}
	clients.Wait()
	return time.Since(start)
}

// get requests a path, and panics unless the response has status 200 and a body.
func (s *caddyServer) get(path string) {
	response := must(s.client.Get("http://" + s.address + path))
	size := must(io.Copy(io.Discard, response.Body))
	if response.StatusCode != http.StatusOK || size == 0 {
		log.Panicf("%s: %s, with %d bytes", response.Request.URL, response.Status, size)
	}
	check(response.Body.Close())
}
