package monkey

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"net/url"
	"slices"
	"strings"
)

func (s *session) turnedAway(t *transaction) bool {
	to, err := url.Parse(t.header.Get("Location"))
	return t.status == http.StatusUnauthorized || err == nil && to.Path == s.Guide.Login.Page
}

// logIn tries several times, since another monkey may just have ended all sessions.
func (s *session) logIn(ctx context.Context) (err error) {
	for range maxAttempts {
		if err = s.submitLogin(ctx); !errors.As(err, new(*loginError)) {
			break
		}
	}
	return err
}

// submitLogin fills in the form of the login page, on the first server that has one.
func (s *session) submitLogin(ctx context.Context) error {
	login := s.Guide.Login
	clear(s.cookies)
	problem := "has no form with the fields " + strings.Join(slices.Sorted(maps.Keys(login.Fields)), ", ")
	for _, server := range slices.Sorted(maps.Keys(s.servers)) {
		page, t, err := s.browse(ctx, &Request{Server: server, Method: "GET", Path: login.Page})
		if err != nil {
			return err
		}
		form := login.among(s.links(page, t))
		if form == nil {
			continue
		}
		s.source = nil // the login page has no token for those who are in
		if page, t, err = s.browse(ctx, form); err != nil {
			return err
		} else if t.works() && login.among(s.links(page, t)) == nil {
			return nil
		}
		problem = fmt.Sprintf("does not take its fields: %s %s answers with status %d", page.Method, page.Path, t.status)
		if t.status < 400 {
			problem += ", and with the form again"
		}
	}
	return &loginError{"the login page " + login.Page + " " + problem}
}

// A loginError reports a login that has failed.
type loginError struct{ problem string }

func (e *loginError) Error() string { return e.problem }

// browse follows the redirects that stay on the instance, and returns the last request.
func (s *session) browse(ctx context.Context, r *Request) (*Request, *transaction, error) {
	for left := 10; ; left-- {
		t, err := s.exchange(ctx, r)
		if err == nil && t.crash != nil {
			err = &loginError{fmt.Sprintf("the login crashes, at %s:%d: %s", t.crash.File, t.crash.Line, t.crash.Message)}
		}
		if err != nil {
			return nil, nil, err
		}
		next := s.link(r, t.header.Get("Location"))
		if left == 0 || t.header.Get("Location") == "" || next == nil || s.Guide.skips(next) {
			return r, t, nil
		}
		r = next
	}
}
