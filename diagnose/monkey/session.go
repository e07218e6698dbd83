package monkey

import (
	"bytes"
	"context"
	"crypto/tls"
	"fmt"
	"io"
	"maps"
	"net/http"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A session is a client of one instance, with what a browser would keep.
type session struct {
	*instance
	transport *http.Transport
	cookies   map[string]string
	tokens    map[string]Text     // against forged requests, by name; "" has the latest
	shut      map[string]bool     // the requests that a login does not help
	choices   map[string][]string // the options of controls, by name
	source    *Request            // the page that has given the tokens
	stale     bool                // a cookie has changed since
}

func newSession(in *instance) *session {
	// It talks to this machine alone, where a certificate is for some other name.
	transport := &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}}
	return &session{instance: in, transport: transport, cookies: make(map[string]string), tokens: make(map[string]Text), shut: make(map[string]bool), choices: make(map[string][]string)}
}

// openSession starts an instance, and logs in.
func (c *campaign) openSession(ctx context.Context) (*session, error) {
	in, err := c.newInstance()
	if err != nil {
		return nil, err
	}
	s := newSession(in)
	cmd := exec.Command(c.binary.Path, c.Args...)
	cmd.Dir = c.Options.Dir
	if err = in.launch(cmd); err == nil {
		err = s.enter(ctx)
	}
	if err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

func (s *session) enter(ctx context.Context) error {
	if err := s.awaitStartup(ctx); err != nil {
		return err
	}
	s.up = true
	for name, address := range s.servers {
		s.noteServer(name, strings.HasPrefix(address, "https"))
	}
	if s.Guide.Login != nil {
		if err := s.logIn(ctx); err != nil {
			return fmt.Errorf("%w%s", err, s.hint())
		}
	}
	s.refusalCount = s.box.RefusalCount()
	s.refusedAtStartup, s.refusedEarlier = s.box.Refusals(), nil
	return nil
}

func (s *session) close() {
	s.transport.CloseIdleConnections()
	s.instance.close()
}

var tokenName = lazy.Regexp(`(?i)csrf|xsrf|authenticity.?token|verification.?token`)

// prepare gives a request the cookies and the tokens of now.
func (s *session) prepare(ctx context.Context, r *Request) (*http.Request, error) {
	r = r.with(r.Fault)
	header, cookies := make(http.Header), maps.Clone(s.cookies)
	for name, value := range s.Guide.Headers {
		header.Set(name, value)
	}
	for i, f := range r.Fields {
		if token, ok := s.tokens[f.Name]; ok && f.Name != "" {
			r.Fields[i].Value = token
		} else if token, ok := s.tokens[""]; ok && tokenName().MatchString(f.Name) {
			r.Fields[i].Value = token
		}
		switch f.In {
		case Header:
			header.Set(f.Name, string(r.Fields[i].Value))
		case Cookie:
			cookies[f.Name] = string(f.Value)
		}
	}
	var pairs []string
	for _, name := range slices.Sorted(maps.Keys(cookies)) {
		pairs = append(pairs, name+"="+cookies[name])
	}
	if len(pairs) > 0 {
		header["Cookie"] = []string{strings.Join(append(header["Cookie"], pairs...), "; ")}
	}
	body, kind := r.body()
	if kind != "" && header.Get("Content-Type") == "" {
		header.Set("Content-Type", kind)
	}
	base := s.servers[r.Server]
	if base == "" || !strings.HasPrefix(r.Path, "/") {
		return nil, fmt.Errorf("cannot send %s %s: the program does not serve on %s", r.Method, r.Path, r.Server)
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, base+r.target(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	} else if r.isSafe() { // or the transport would send it again after a panic
		request.Body, request.GetBody = io.NopCloser(bytes.NewReader(nil)), nil
	}
	request.Header, request.Host = header, header.Get("Host")
	return request, nil
}

// learn takes the cookies and the tokens of a reply.
func (s *session) learn(r *Request, t *transaction) {
	for _, line := range t.header["Set-Cookie"] {
		c, err := http.ParseSetCookie(line)
		switch {
		case err != nil:
		case c.MaxAge < 0 || !c.Expires.IsZero() && c.Expires.Before(time.Now()):
			delete(s.cookies, c.Name)
		default:
			s.cookies[c.Name], s.stale = c.Value, s.stale || s.cookies[c.Name] != c.Value
			if s.source == nil && tokenName().MatchString(c.Name) {
				s.tokens[""] = Text(c.Value)
			}
		}
	}
	for _, token := range t.tokens() {
		s.tokens[token.Name], s.tokens[""] = token.Value, token.Value
		s.stale = false
		if r.isSafe() && r.Fault == nil && t.status < 400 && (s.source == nil || len(r.Path) < len(s.source.Path)) { // which is likely to stay
			s.source = r
		}
	}
}

// send is like exchange. It renews the login and the tokens if another request has ended those.
func (s *session) send(ctx context.Context, r *Request) (*transaction, error) {
	hasToken := s.source != nil && slices.ContainsFunc(r.Fields, func(f Field) bool { return tokenName().MatchString(f.Name) })
	if hasToken && s.stale {
		if t, err := s.exchange(ctx, s.source); err != nil || t.crash != nil {
			return t, err
		}
	}
	t, err := s.exchange(ctx, r)
	name := r.Method + shape(r.Path)
	if r.is(InvalidInput) {
		name += " invalid"
	}
	switch {
	case err != nil || t.crash != nil || t.struck || s.shut[name]:
		return t, err
	case s.Guide.Login != nil && s.turnedAway(t):
		err = s.logIn(ctx)
	case hasToken && t.status == http.StatusForbidden:
		_, err = s.exchange(ctx, s.source)
	default:
		return t, nil
	}
	if err != nil {
		return nil, err
	}
	again, err := s.exchange(ctx, r)
	s.shut[name] = err == nil && again.status == t.status
	return again, err
}
