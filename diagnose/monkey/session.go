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

	"github.com/rtsearch/rtsearch/diagnose/monkey/internal/routepattern"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A session is the HTTP client of one instance. Like a browser, it keeps cookies and CSRF tokens.
// One goroutine uses a session.
type session struct {
	campaign  *campaign
	instance  *instance
	transport *http.Transport

	lastRequest uint32            // the number of the latest request; the first has number 1
	cookies     map[string]string // by name

	csrfTokens  map[string]FieldValue // by the name of their field, and under anyCSRFName
	csrfPage    *Request              // a page that gives new tokens, or nil
	csrfIsStale bool                  // a cookie has changed since a page last gave a token

	// alwaysRejected holds the requests that were rejected again after a new login or token. See rejectionKey.
	alwaysRejected map[string]bool

	// options holds the options that forms have offered for their selects and radio buttons, by the field's name.
	options map[string][]string
}

// anyCSRFName is the key in session.csrfTokens of the latest token, whatever the name of its field.
const anyCSRFName = ""

var csrfName = lazy.Regexp(`(?i)csrf|xsrf|authenticity.?token|verification.?token`)

// isCSRFName reports whether a field, a header or a cookie with the given name is likely to hold a CSRF token.
func isCSRFName(name string) bool { return csrfName().MatchString(name) }

// newSession returns a client for an instance, whose process need not have started yet.
func newSession(in *instance) *session {
	return &session{
		campaign: in.campaign,
		instance: in,
		// The session connects only to the instance, on loopback, whose certificate is for some other name.
		transport:      &http.Transport{TLSClientConfig: &tls.Config{InsecureSkipVerify: true}},
		cookies:        make(map[string]string),
		csrfTokens:     make(map[string]FieldValue),
		alwaysRejected: make(map[string]bool),
		options:        make(map[string][]string),
	}
}

// openSession starts a new instance, waits until it serves, and logs in. The caller must close the session.
func (c *campaign) openSession(ctx context.Context) (*session, error) {
	in, err := c.newInstance()
	if err != nil {
		return nil, err
	}
	s := newSession(in)
	cmd := exec.Command(c.binary.Path, c.config.Args...)
	cmd.Dir = c.config.Options.Dir
	if err := in.launch(cmd); err != nil {
		s.close()
		return nil, err
	}
	if err := s.connect(ctx); err != nil {
		s.close()
		return nil, err
	}
	return s, nil
}

// connect waits until the instance serves, and logs in if the guide has a login.
func (s *session) connect(ctx context.Context) error {
	if err := s.awaitStartup(ctx); err != nil {
		return err
	}
	in := s.instance
	in.started = true
	for name, url := range in.serverURLs {
		s.campaign.findings.addServer(name, strings.HasPrefix(url, "https"))
	}
	if s.guide().Login != nil {
		if err := s.logIn(ctx); err != nil {
			return fmt.Errorf("%w%s", err, in.refusalHint())
		}
	}
	in.recordStartupRefusals()
	return nil
}

// close closes the session and its instance. A second call does nothing.
func (s *session) close() {
	s.transport.CloseIdleConnections()
	s.instance.close()
}

func (s *session) guide() *Guide { return &s.campaign.config.Guide }

// newHTTPRequest turns r into a request to the instance, with the guide's headers and with the session's
// current cookies and CSRF tokens.
func (s *session) newHTTPRequest(ctx context.Context, r *Request) (*http.Request, error) {
	serverURL := s.instance.serverURLs[r.Server]
	// A path with no leading slash would become part of the URL's host.
	if serverURL == "" || !strings.HasPrefix(r.Path, "/") {
		return nil, fmt.Errorf("cannot send %s %s: the program does not serve on %s", r.Method, r.Path, r.Server)
	}
	r = s.withCurrentTokens(r)
	header := s.headerFor(r)
	body, contentType := r.body()
	if contentType != "" && header.Get("Content-Type") == "" {
		header.Set("Content-Type", contentType)
	}
	request, err := http.NewRequestWithContext(ctx, r.Method, serverURL+r.pathAndQuery(), bytes.NewReader(body))
	if err != nil {
		return nil, err
	}
	if r.isReadOnly() {
		// A panic closes the connection, after which the transport would silently send the request again.
		// It does not do so if it cannot rewind the body.
		request.Body = io.NopCloser(bytes.NewReader(nil))
		request.GetBody = nil
	}
	request.Header = header
	request.Host = header.Get("Host")
	return request, nil
}

// withCurrentTokens returns a copy of r whose CSRF fields hold the session's tokens.
// The request may have been made for another instance, or before the latest login.
// A cookie field keeps its own value, whatever its name.
func (s *session) withCurrentTokens(r *Request) *Request {
	r = r.withFault(r.Fault)
	for i, f := range r.Fields {
		if f.In == inCookie {
			continue
		}
		if token, ok := s.csrfTokens[f.Name]; ok && f.Name != anyCSRFName {
			r.Fields[i].Value = token
		} else if token, ok := s.csrfTokens[anyCSRFName]; ok && isCSRFName(f.Name) {
			r.Fields[i].Value = token
		}
	}
	return r
}

// headerFor returns the guide's headers and the session's cookies, overridden by the fields of r.
func (s *session) headerFor(r *Request) http.Header {
	header := make(http.Header)
	for name, value := range s.guide().Headers {
		header.Set(name, value)
	}
	cookies := maps.Clone(s.cookies)
	for _, f := range r.Fields {
		switch f.In {
		case inHeader:
			header.Set(f.Name, string(f.Value))
		case inCookie:
			cookies[f.Name] = string(f.Value)
		}
	}
	if len(cookies) > 0 {
		// Request.AddCookie is of no use here, because it would repair invalid values.
		pairs := header["Cookie"]
		for _, name := range slices.Sorted(maps.Keys(cookies)) {
			pairs = append(pairs, name+"="+cookies[name])
		}
		header["Cookie"] = []string{strings.Join(pairs, "; ")}
	}
	return header
}

// storeCookies applies the Set-Cookie headers of a reply.
func (s *session) storeCookies(t *transaction) {
	for _, line := range t.header["Set-Cookie"] {
		cookie, err := http.ParseSetCookie(line)
		if err != nil {
			continue
		}
		if cookie.MaxAge < 0 || !cookie.Expires.IsZero() && cookie.Expires.Before(time.Now()) {
			delete(s.cookies, cookie.Name)
			continue
		}
		if s.cookies[cookie.Name] != cookie.Value {
			s.csrfIsStale = true
		}
		s.cookies[cookie.Name] = cookie.Value
		// A service with no token in its pages may expect the client to copy the token from a cookie.
		if s.csrfPage == nil && isCSRFName(cookie.Name) {
			s.csrfTokens[anyCSRFName] = FieldValue(cookie.Value)
		}
	}
}

// storeCSRFTokens keeps the tokens in the reply to r, and considers r as the page that gives new tokens.
func (s *session) storeCSRFTokens(r *Request, t *transaction) {
	tokens := t.csrfTokens()
	if len(tokens) == 0 {
		return
	}
	for _, token := range tokens {
		s.csrfTokens[token.Name] = token.Value
		s.csrfTokens[anyCSRFName] = token.Value
	}
	s.csrfIsStale = false
	// The page with the shortest path is the least likely to be deleted.
	canBeReloaded := r.isReadOnly() && r.Fault == nil && t.status < http.StatusBadRequest
	if canBeReloaded && (s.csrfPage == nil || len(r.Path) < len(s.csrfPage.Path)) {
		s.csrfPage = r
	}
}

// send sends a request and waits until it is over, as exchange does. An earlier request may have ended the
// login or made the CSRF tokens invalid. If the reply looks like that, send renews them and tries once more.
func (s *session) send(ctx context.Context, r *Request) (*transaction, error) {
	usesToken := s.csrfPage != nil && slices.ContainsFunc(r.Fields, func(f Field) bool { return isCSRFName(f.Name) })
	if usesToken && s.csrfIsStale {
		t, err := s.exchange(ctx, s.csrfPage)
		if err != nil || t.crash != nil {
			return t, err
		}
	}
	t, err := s.exchange(ctx, r)
	key := rejectionKey(r)
	switch {
	case err != nil || t.crash != nil || t.injected || s.alwaysRejected[key]:
		return t, err
	case s.needsLogin(t):
		err = s.logIn(ctx)
	case usesToken && t.status == http.StatusForbidden:
		_, err = s.exchange(ctx, s.csrfPage)
	default:
		return t, nil
	}
	if err != nil {
		return nil, err
	}
	retried, err := s.exchange(ctx, r)
	s.alwaysRejected[key] = err == nil && retried.status == t.status
	return retried, err
}

// rejectionKey is the same for the requests that the program is likely to reject for the same reason.
// The rejection of an invalid input says nothing about the valid request.
func rejectionKey(r *Request) string {
	key := r.Method + routepattern.Shape(r.Path)
	if r.hasFault(faultInvalidInput) {
		key += " invalid"
	}
	return key
}
