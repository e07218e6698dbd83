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

const (
	maxLoginAttempts = 3
	maxRedirects     = 10 // how many redirects a login follows in a row
)

// A loginError reports that the program has not accepted the guide's login.
type loginError struct{ message string }

func (e *loginError) Error() string { return e.message }

// needsLogin reports whether the guide has a login, and the reply is a 401 or a redirect to the login page.
func (s *session) needsLogin(t *transaction) bool {
	login := s.guide().Login
	if login == nil {
		return false
	}
	location, err := url.Parse(t.header.Get("Location"))
	return t.status == http.StatusUnauthorized || err == nil && location.Path == login.Page
}

// logIn logs in as the guide says. It tries several times, because instances may share a database,
// in which another monkey may just have ended all logins.
func (s *session) logIn(ctx context.Context) error {
	var err error
	for range maxLoginAttempts {
		err = s.submitLogin(ctx)
		if _, rejected := errors.AsType[*loginError](err); !rejected {
			break
		}
	}
	return err
}

// submitLogin loads the login page and submits its form, on each server until one accepts the login.
// A login has succeeded if it leads to a page that is not an error and does not show the form again.
func (s *session) submitLogin(ctx context.Context) error {
	login := s.guide().Login
	clear(s.cookies)
	problem := "has no form with the fields " + strings.Join(slices.Sorted(maps.Keys(login.Fields)), ", ")
	for _, server := range s.instance.serverNames() {
		page, t, err := s.followRedirects(ctx, &Request{Server: server, Method: "GET", Path: login.Page})
		if err != nil {
			return err
		}
		form := login.fillForm(s.offeredRequests(page, t))
		if form == nil {
			continue
		}
		s.csrfPage = nil // the login page has no token for a user who is logged in
		page, t, err = s.followRedirects(ctx, form)
		if err != nil {
			return err
		}
		if t.succeeded() && login.fillForm(s.offeredRequests(page, t)) == nil {
			return nil
		}
		problem = fmt.Sprintf("does not take its fields: %s %s answers with status %d", page.Method, page.Path, t.status)
		if t.status < http.StatusBadRequest {
			problem += ", and with the form again"
		}
	}
	return &loginError{"the login page " + login.Page + " " + problem}
}

// followRedirects sends a request of the login, and follows the redirects that stay on the instance.
// It returns the last request and its transaction.
func (s *session) followRedirects(ctx context.Context, r *Request) (*Request, *transaction, error) {
	for redirects := 0; ; redirects++ {
		t, err := s.exchange(ctx, r)
		if err != nil {
			return nil, nil, err
		}
		if crash := t.crash; crash != nil {
			return nil, nil, &loginError{fmt.Sprintf("the login crashes, at %s:%d: %s", crash.File, crash.Line, crash.Message)}
		}
		location := t.header.Get("Location")
		if location == "" || redirects == maxRedirects {
			return r, t, nil
		}
		next := s.resolveLink(r, location)
		if next == nil || s.guide().skips(next) {
			return r, t, nil
		}
		r = next
	}
}

// fillForm returns the first of the requests that has all the login's fields, or nil.
// It writes the login's values into the requests that it looks at.
func (l *Login) fillForm(requests []*Request) *Request {
	for _, r := range requests {
		filled := 0
		for i, f := range r.Fields {
			if value, ok := l.Fields[f.Name]; ok && f.In == inForm {
				r.Fields[i].Value = FieldValue(value)
				filled++
			}
		}
		if filled >= len(l.Fields) {
			return r
		}
	}
	return nil
}
