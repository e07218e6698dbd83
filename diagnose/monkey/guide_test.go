package monkey

import (
	"strings"
	"testing"
)

func mustReadGuide(t *testing.T, text string) Guide {
	t.Helper()
	guide, err := ReadGuide(strings.NewReader(text))
	if err != nil {
		t.Fatal(err)
	}
	return guide
}

func TestReadGuideExplainsMistakes(t *testing.T) {
	for text, want := range map[string]string{
		"skips: [/a]":                "line 1: field skips not found among login,",
		"skip: /a":                   "for a list",
		"skip: [admin]":              "it takes a path",
		"skip: [post /a]":            "it takes a path",
		"skip: [/admin/*]":           "end in / for all below",
		"skip: ['/a/{']":             "bad wildcard",
		"login: {page: /login}":      "login needs a page",
		"headers: {a b: c}":          "cannot be sent",
		"start: ['//elsewhere/']":    "start takes paths",
		"start: []\n---\nskip: [/a]": "several documents",
	} {
		_, err := ReadGuide(strings.NewReader(text))
		checkError(t, err, want)
	}
}

func TestGuideSkipsWhatItsPatternsMatch(t *testing.T) {
	guide := mustReadGuide(t, `skip: ["POST /users/{id}/delete", /billing/]`)
	for request, want := range map[string]bool{
		"POST /users/7/delete":  true,
		"POST /users/7/delete/": true,
		"GET /users/7/delete":   false,
		"GET /billing/2024/may": true,
		"GET /bills":            false,
		"GET /bad%zz":           true,
	} {
		method, path, _ := strings.Cut(request, " ")
		if got := guide.skips(&Request{Method: method, Path: path}); got != want {
			t.Errorf("%s: skips is %t, want %t", request, got, want)
		}
	}
}
