package mcp

// This file sends an HTTP request to a program. The request outlasts the call, since the program may pause before it answers.

import (
	"bytes"
	"cmp"
	"context"
	"crypto/tls"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/cookiejar"
	"net/netip"
	"net/url"
	"strconv"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
)

// An exchange is a request and its response.
type exchange struct {
	raw  bool
	stop context.CancelFunc

	mu       sync.Mutex
	response *http.Response // nil until its header has come
	body     bytes.Buffer
	err      error
	ended    time.Time // zero while more may come
}

// newExchange sends a request. It follows no redirect and uses no proxy, so it reaches nothing but the program.
func (p *program) newExchange(args sendArgs) (*exchange, error) {
	target, address, err := resolveURL(args.URL, p.listeners())
	if err != nil {
		return nil, err
	}
	request, err := newRequest(target, args)
	if err != nil {
		return nil, misusef("Cannot make that request: %v.", err)
	}
	if p.cookies == nil {
		p.cookies, _ = cookiejar.New(nil) // It never fails.
	}
	client := &http.Client{
		Jar:           p.cookies,
		CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
		Transport: &http.Transport{
			DisableKeepAlives: true,
			// The peer is the program itself, whose certificate is seldom for localhost.
			TLSClientConfig: &tls.Config{InsecureSkipVerify: true},
			DialContext: func(ctx context.Context, network, _ string) (net.Conn, error) {
				return new(net.Dialer).DialContext(ctx, network, address)
			},
		},
	}
	ctx, stop := context.WithCancel(context.Background())
	e := &exchange{raw: args.Raw, stop: stop}
	go func() {
		err := e.perform(client, request.WithContext(ctx))
		e.mu.Lock()
		defer e.mu.Unlock()
		e.err, e.ended = err, time.Now()
	}()
	return e, nil
}

// resolveURL returns the whole URL that the agent means, and the address to connect to, which is one of the listeners.
func resolveURL(text string, listeners []netip.AddrPort) (_ *url.URL, address string, _ error) {
	switch {
	case host.KnowsListeners && len(listeners) == 0:
		return nil, "", misuse("The program does not listen on a TCP port. If it is still starting, call wait.")
	case strings.HasPrefix(text, "/") && len(listeners) == 1:
		text = fmt.Sprintf("http://localhost:%d%s", listeners[0].Port(), text)
	case !strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "http://") && !strings.HasPrefix(text, "https://"):
		text = "http://" + text
	}
	target, err := url.Parse(text)
	if err != nil {
		return nil, "", misusef("url is not valid: %v.", err)
	}
	ip, _ := netip.ParseAddr(target.Hostname()) // It is the zero Addr for a name.
	isLocal := target.Hostname() == "localhost" || ip.IsLoopback() || ip.IsUnspecified()
	port := cmp.Or(target.Port(), map[string]string{"http": "80", "https": "443"}[target.Scheme])
	if isLocal && !host.KnowsListeners {
		return target, net.JoinHostPort(target.Hostname(), port), nil
	}
	for _, listener := range listeners {
		if strconv.Itoa(int(listener.Port())) != port || !isLocal && ip != listener.Addr() {
			continue
		}
		if listener.Addr().IsUnspecified() {
			return target, net.JoinHostPort("localhost", port), nil
		}
		return target, listener.String(), nil
	}
	return nil, "", misusef("send reaches only the program. Give url as http://localhost:PORT/PATH, with %s.", cmp.Or(listPorts(listeners), "its port"))
}

// listPorts returns a phrase such as "ports 80, 443", or "" for no address.
func listPorts(addresses []netip.AddrPort) string {
	const maxListed = 10
	var ports []string
	for _, address := range addresses[:min(len(addresses), maxListed)] {
		ports = append(ports, strconv.Itoa(int(address.Port())))
	}
	switch len(ports) {
	case 0:
		return ""
	case 1:
		return "port " + ports[0]
	}
	return "ports " + strings.Join(ports, ", ")
}

// newRequest returns the request for the parameters of send. A body with no type is taken for JSON if it is that, or else for a form.
func newRequest(target *url.URL, args sendArgs) (*http.Request, error) {
	method := http.MethodGet
	if args.Body != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequest(cmp.Or(strings.ToUpper(args.Method), method), target.String(), strings.NewReader(args.Body))
	if err != nil {
		return nil, err
	}
	if json.Valid([]byte(args.Body)) {
		request.Header.Set("Content-Type", "application/json")
	} else if args.Body != "" {
		request.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	}
	for name, value := range args.Headers {
		request.Header.Set(name, value)
	}
	request.Host = cmp.Or(request.Header.Get("Host"), request.Host)
	return request, nil
}

// perform sends the request, and stores the response as it comes.
func (e *exchange) perform(client *http.Client, request *http.Request) error {
	response, err := client.Do(request)
	if err != nil {
		return err
	}
	defer response.Body.Close()
	e.mu.Lock()
	e.response = response
	e.mu.Unlock()
	_, err = io.Copy(e, io.LimitReader(response.Body, host.MaxKept))
	return err
}

// Write adds to the body of the response.
func (e *exchange) Write(data []byte) (int, error) {
	e.mu.Lock()
	defer e.mu.Unlock()
	return e.body.Write(data)
}

// isSettled reports whether the exchange has ended, and the program has had the time to log it.
func (e *exchange) isSettled() bool {
	e.mu.Lock()
	defer e.mu.Unlock()
	return !e.ended.IsZero() && time.Since(e.ended) >= settleTime
}

// cancel gives up on an exchange, which may be nil.
func (e *exchange) cancel() {
	if e != nil {
		e.stop()
	}
}

// reportResponse writes the response to the program's request, or as much as has come of a stream.
func (c *call) reportResponse(p *program, secrets *answer.Secrets) {
	e := p.exchange
	if e == nil {
		return
	}
	e.mu.Lock()
	defer e.mu.Unlock()
	switch isOpen := e.ended.IsZero(); {
	case isOpen && p.State().Status == api.Paused:
		c.say("The response to your request comes after continue.")
		return
	case isOpen && e.response == nil:
		c.say("Your request has no response yet; wait will show it.")
		return
	case isOpen:
		c.say("The response had not ended, and was cut off.")
	}
	e.stop()
	p.exchange = nil
	if e.response != nil {
		c.quote("Response", secrets.Hide(e.describeResponse()), maxOutput)
	}
	if e.err != nil {
		c.quote("The request has failed", secrets.Hide(e.err.Error()), maxOutput/3)
	}
}

// describeResponse returns the status, the headers that tell what the response is, and the body.
func (e *exchange) describeResponse() string {
	lines := []string{e.response.Status}
	for _, name := range []string{"Content-Type", "Location"} {
		if value := e.response.Header.Get(name); value != "" {
			lines = append(lines, name+": "+value)
		}
	}
	body := e.body.String()
	switch {
	case strings.ContainsRune(body, 0) && !utf8.ValidString(body):
		body = fmt.Sprintf("(%d bytes that are no text)", len(body))
	case !e.raw && strings.HasPrefix(e.response.Header.Get("Content-Type"), "text/html"):
		body = pageText(body)
	}
	return strings.Join(append(lines, "", body), "\n")
}
