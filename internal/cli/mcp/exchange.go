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
	"net/url"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/cli/mcp/host"
	"github.com/rtsearch/rtsearch/internal/render"
)

// An exchange is a request and its response.
type exchange struct {
	name string // the method and the path, which tell the agent's requests apart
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
	e := &exchange{name: request.Method + " " + clip(target.RequestURI(), minLine), raw: args.Raw, stop: stop}
	go func() {
		err := e.perform(client, request.WithContext(ctx))
		e.mu.Lock()
		defer e.mu.Unlock()
		e.err, e.ended = err, time.Now()
	}()
	return e, nil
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

// maxExchanges limits the requests to one program whose responses have yet to be shown.
const maxExchanges = 4

// addExchange keeps an exchange until its response has been shown.
func (c *call) addExchange(p *program, e *exchange) {
	if len(p.exchanges) == maxExchanges {
		c.say("Your request %s had no response, and has been cancelled.", p.exchanges[0].name)
		p.exchanges[0].stop()
		p.exchanges = p.exchanges[1:]
	}
	p.exchanges = append(p.exchanges, e)
}

// cancelExchanges gives up on all requests to the program.
func (p *program) cancelExchanges() {
	for _, e := range p.exchanges {
		e.stop()
	}
	p.exchanges = nil
}

// hasExchange reports whether the response to a request has yet to be shown.
func (p *program) hasExchange() bool { return len(p.exchanges) > 0 }

// reportResponses writes the responses that have come from any program, since a pause in one can hold up another.
func (c *call) reportResponses() {
	isPaused := c.findProgram(func(p *program) bool { return p.State().Status == api.Paused }) != nil
	for _, p := range c.programs {
		secrets := c.secretsOf(p)
		p.exchanges = slices.DeleteFunc(p.exchanges, func(e *exchange) bool { return c.reportResponse(e, secrets, isPaused) })
	}
}

// reportResponse writes a response, or as much as has come of a stream. It reports whether the exchange is over.
// isPaused says that the rest of the response may be waiting for a paused program.
func (c *call) reportResponse(e *exchange, secrets *answer.Secrets, isPaused bool) (isOver bool) {
	e.mu.Lock()
	defer e.mu.Unlock()
	switch isOpen := e.ended.IsZero(); {
	case isOpen && isPaused:
		c.say("The response to %s comes after the pause.", e.name)
		return false
	case isOpen && e.response == nil:
		c.say("%s has no response yet; wait will show it.", e.name)
		return false
	case isOpen:
		c.say("The response to %s had not ended, and was cut off.", e.name)
	}
	e.stop()
	if e.response != nil {
		c.quote("Response to "+render.Escape(e.name), secrets.Hide(e.describeResponse()), maxOutput)
	}
	if e.err != nil {
		c.quote(render.Escape(e.name)+" has failed", secrets.Hide(e.err.Error()), maxOutput/3)
	}
	return true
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
