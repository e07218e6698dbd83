package monkey

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"unicode"

	"go.yaml.in/yaml/v3"

	"github.com/rtsearch/rtsearch/internal/lazy"
)

// A Guide tells monkeys what they cannot find out by themselves. Each part is optional.
type Guide struct {
	Login   *Login            `yaml:"login"`
	Headers map[string]string `yaml:"headers"` // sent with every request
	Inputs  map[string]string `yaml:"inputs"`  // valid values, by the name of a field, a wildcard or a JSON member
	Start   []string          `yaml:"start"`   // paths to explore besides "/"
	Skip    []string          `yaml:"skip"`    // what never to request, as patterns of [http.ServeMux]

	// skipMuxes has a mux for each pattern in Skip. A single mux would reject patterns that overlap.
	skipMuxes []*http.ServeMux
}

// A Login describes the form with which monkeys log in.
type Login struct {
	Page   string            `yaml:"page"`   // the path of the page that shows the form
	Fields map[string]string `yaml:"fields"` // the values to fill in, by the field's name
}

// ReadGuide reads and checks a guide in YAML or JSON. An empty input is an empty guide.
func ReadGuide(from io.Reader) (Guide, error) {
	var guide Guide
	decoder := yaml.NewDecoder(from)
	decoder.KnownFields(true)
	err := decoder.Decode(&guide)
	if errors.Is(err, io.EOF) {
		return guide, nil
	}
	if err != nil {
		return guide, rewordYAMLError(err)
	}
	var nextDocument any
	_ = decoder.Decode(&nextDocument) // the end of the input, like an empty document, leaves it nil
	if nextDocument != nil {
		return guide, errors.New("it holds several documents")
	}
	err = guide.compile()
	return guide, err
}

// rewordYAMLError replaces the Go types and the YAML tags in a decoder's error with words for the user.
func rewordYAMLError(err error) error {
	typeError, ok := errors.AsType[*yaml.TypeError](err)
	if !ok {
		return errors.New(strings.TrimPrefix(err.Error(), "yaml: "))
	}
	replacer := strings.NewReplacer(
		"in type monkey.Guide", "among login, headers, inputs, start and skip",
		"in type monkey.Login", "among page and fields",
		"cannot unmarshal", "cannot take",
		" into []string", " for a list",
		" into map[string]string", " for names with values",
		" into string", " for a text",
		" into monkey.Guide", " for names with values",
		" into monkey.Login", " for names with values",
		"!!str ", "",
		"!!seq", "a list",
		"!!map", "names with values",
	)
	return errors.New(replacer.Replace(typeError.Errors[0]))
}

// compile returns an error for the first part of the guide that cannot be used. It must be called before skips.
func (g *Guide) compile() error {
	if login := g.Login; login != nil {
		if !isLocalPath(login.Page) || strings.Contains(login.Page, "?") || len(login.Fields) == 0 {
			return errors.New("login needs a page, such as /login, and fields")
		}
	}
	for name, value := range g.Headers {
		if !isHeaderName(name) || strings.ContainsFunc(value, unicode.IsControl) {
			return fmt.Errorf("the header %q cannot be sent", name)
		}
	}
	for _, path := range g.Start {
		if !isLocalPath(path) {
			return fmt.Errorf("start takes paths, such as /admin, and not %q", path)
		}
	}
	g.skipMuxes = nil
	for _, pattern := range g.Skip {
		mux, err := compileSkipPattern(pattern)
		if err != nil {
			return fmt.Errorf("cannot skip %q: %w", pattern, err)
		}
		g.skipMuxes = append(g.skipMuxes, mux)
	}
	if g.Login != nil && g.skips(&Request{Method: "GET", Path: g.Login.Page}) {
		return errors.New("the page of the login cannot be skipped")
	}
	return nil
}

// isLocalPath reports whether text is an absolute path that a URL parser would not take for a host.
func isLocalPath(text string) bool {
	_, err := url.ParseRequestURI(text)
	return err == nil && strings.HasPrefix(text, "/") && !strings.HasPrefix(text, "//")
}

// compileSkipPattern returns a mux with just the given pattern. It also rejects the patterns that a mux would
// accept but that would skip nothing, such as a method in lower case, or the wildcards of other routers.
func compileSkipPattern(pattern string) (mux *http.ServeMux, err error) {
	words := strings.Fields(pattern)
	isPath := len(words) == 1 && strings.HasPrefix(words[0], "/")
	isMethodAndPath := len(words) == 2 && words[0] == strings.ToUpper(words[0]) && strings.HasPrefix(words[1], "/")
	if !isPath && !isMethodAndPath {
		return nil, errors.New("it takes a path, perhaps after a method, as in POST /users/{id}")
	}
	if strings.ContainsAny(pattern, "*?") || strings.Contains(pattern, "/:") {
		return nil, errors.New("write {name} for any segment, and end in / for all below a path")
	}
	defer func() { // Handle reports a bad pattern by panicking
		if problem := recover(); problem != nil {
			err = fmt.Errorf("%v", problem)
		}
	}()
	mux = http.NewServeMux()
	mux.Handle(pattern, http.NotFoundHandler())
	return mux, nil
}

// skips reports whether r must not be sent, because it matches a pattern in Skip or its path is malformed.
func (g *Guide) skips(r *Request) bool {
	exact, err := url.ParseRequestURI(r.Path)
	if err != nil {
		return true
	}
	// Some routers ignore a final slash, so a pattern without the slash must skip the path too.
	trimmed := &url.URL{Path: "/" + strings.Trim(exact.Path, "/")}
	return slices.ContainsFunc(g.skipMuxes, func(mux *http.ServeMux) bool {
		_, exactPattern := mux.Handler(&http.Request{Method: r.Method, URL: exact})
		_, trimmedPattern := mux.Handler(&http.Request{Method: r.Method, URL: trimmed})
		return exactPattern != "" || trimmedPattern != ""
	})
}

// header returns the value that the guide gives the named header, or "".
func (g *Guide) header(name string) string {
	for other, value := range g.Headers {
		if strings.EqualFold(name, other) {
			return value
		}
	}
	return ""
}

// valueFor returns the value that the guide's inputs or its login have for the named input.
func (g *Guide) valueFor(name string) (value string, ok bool) {
	if value, ok := g.Inputs[name]; ok {
		return value, true
	}
	return g.Login.valueFor(name)
}

// isCredential reports whether the named input is part of the login, or is a CSRF token.
// Changing such an input would only lock the monkey out.
func (g *Guide) isCredential(name string) bool {
	_, inLogin := g.Login.valueFor(name)
	return inLogin || isCSRFName(name)
}

// valueFor returns the value that the login, which may be nil, has for the named input.
// Every password field gets the login's password, so that no form can change the password.
func (l *Login) valueFor(name string) (value string, ok bool) {
	if l == nil {
		return "", false
	}
	if value, ok := l.Fields[name]; ok {
		return value, true
	}
	for field, value := range l.Fields {
		if isPasswordName(name) && isPasswordName(field) {
			return value, true
		}
	}
	return "", false
}

var passwordName = lazy.Regexp(`(?i)passw|confirmation`)

// isPasswordName reports whether the named input is likely to hold a password, or its repetition.
func isPasswordName(name string) bool { return passwordName().MatchString(name) }
