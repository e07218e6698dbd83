package monkey

import "testing"

func TestCSRFTokenReplacesAHeaderButNotACookie(t *testing.T) {
	s := newSession(&instance{campaign: new(campaign)})
	s.csrfTokens["csrf_token"] = "current"
	s.csrfTokens[anyCSRFName] = "current"
	header := s.headerFor(s.withCurrentTokens(&Request{Fields: []Field{
		{In: inHeader, Name: "X-CSRF-Token", Value: "old"},
		{In: inCookie, Name: "csrf_token", Value: "first"},
		{In: inCookie, Name: "xsrf", Value: "second"},
	}}))
	if got := header.Get("X-CSRF-Token"); got != "current" {
		t.Errorf("the header has %q, want the session's token", got)
	}
	if got, want := header.Get("Cookie"), "csrf_token=first; xsrf=second"; got != want {
		t.Errorf("the cookies are %q, want %q", got, want)
	}
}
