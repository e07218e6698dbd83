package monkey

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"testing"
)

// offlineSession returns a session that can read replies, but has no process to send requests to.
// Its one server has asked for port 8080, and has been moved to port 4321.
func offlineSession(guide Guide) *session {
	return newSession(&instance{
		campaign:   &campaign{config: Config{Guide: guide}},
		serverURLs: map[string]string{":8080": "http://127.0.0.1:4321"},
	})
}

// replyWith returns a transaction whose reply has the given type and body.
func replyWith(contentType, body string) *transaction {
	return &transaction{status: http.StatusOK, header: http.Header{"Content-Type": {contentType}}, body: []byte(body)}
}

func TestRepliesOfferRequestsThatStayOnTheInstance(t *testing.T) {
	for _, test := range []struct {
		name, contentType, body string
		want                    []string
	}{
		{
			"links", "text/html",
			`<a href=next?b=2&a=1></a> <img src=/logo> <p data-url=/more data-size=big hx-delete=/items/7>`,
			[]string{"GET /shop/next?a=1&b=2", "GET /logo", "GET /more", "DELETE /items/7"},
		},
		{
			"hosts", "text/html",
			`<a href=http://localhost:8080/asked></a> <a href=http://127.0.0.1:4321/moved></a>
			<a href=http://localhost:5432/other></a> <a href=//example.invalid/away></a> <a href=mailto:ann></a>`,
			[]string{"GET /asked", "GET /moved"},
		},
		{
			"JSON", "application/json",
			`{"name": "kettle", "next": "/page/2", "source": "http://example.invalid/"}`,
			[]string{"GET /page/2"},
		},
		{
			"a form, with its required controls filled in and then with all", "text/html",
			`<form method=post action=/save><input type=hidden name=h><input name=n required><input name=o>
			<input name=d disabled><input type=checkbox name=c><select name=s><option>a<option selected>b</select>
			<textarea name=t>x</textarea><button name=do value=it></button></form>`,
			[]string{"POST /save h=&n=1&o=&s=b&t=x&do=it", "POST /save h=&n=1&o=1&s=b&t=x&do=it"},
		},
		{"a form that leads away", "text/html", `<form action=http://example.invalid/></form>`, nil},
		{"plain text", "text/plain", `<a href=/next></a>`, nil},
	} {
		page := &Request{Server: ":8080", Method: "GET", Path: "/shop/"}
		var got []string
		for _, r := range offlineSession(Guide{}).offeredRequests(page, replyWith(test.contentType, test.body)) {
			body, _ := r.body()
			got = append(got, strings.TrimSpace(fmt.Sprintf("%s %s %s", r.Method, r.pathAndQuery(), body)))
		}
		if !slices.Equal(got, test.want) {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}

func TestCSRFTokensAreFoundInFormsAndForScripts(t *testing.T) {
	reply := replyWith("text/html", `<meta name=csrf-token content=a><body data-xsrf=b>
		<input name=authenticity_token value=c><input name=csrf><input name=other value=d>`)
	want := []Field{{Name: "csrf-token", Value: "a"}, {Name: "data-xsrf", Value: "b"}, {Name: "authenticity_token", Value: "c"}}
	if got := reply.csrfTokens(); !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}
