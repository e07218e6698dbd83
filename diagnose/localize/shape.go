package localize

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// A shape is a command without what differs from test to test, or from run to run.
type shape struct {
	kind Kind
	sqltext.Command
}

func shapeOf(c *suite.ExternalCall, folder string) *shape {
	switch c.Backend {
	case agent.Database:
		return &shape{SQL, sqltext.Normalize(c.Text, sqltext.DialectOf(c.Driver))}
	case agent.Web:
		return &shape{Request, requestShape(c.Text)}
	}
	return &shape{Path, pathShape(c.Text, folder)}
}

var (
	localPort  = lazy.Regexp(`^\S* \w+://(?:[^/@]*@)?(?:localhost|127\.[\d.]+|\[::1?\]|0\.0\.0\.0):(\d+)`)
	identifier = lazy.Regexp(`^(\d+|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{16,})$`)
	randomPart = lazy.Regexp(`\d{5,}`)
	temporary  = lazy.Regexp(`^[^/]*\d/\d{3}(/|$)`) // the folders of a TempDir, the first of which has the test's name
)

// blanks cuts a text around the bounds of its parts that vary, and puts a * in their places.
func blanks(text string, varying [][]int) (c sqltext.Command) {
	from := 0
	for _, bounds := range varying {
		c.Fixed, from = append(c.Fixed, text[from:bounds[0]]), bounds[1]
	}
	c.Fixed = append(c.Fixed, text[from:])
	c.Text = strings.Join(c.Fixed, "*")
	c.Key = c.Text
	return c
}

// identifiers returns the bounds of the parts of a path, from an offset on, that are ids.
func identifiers(path string, from int) (bounds [][]int) {
	for segment := range strings.SplitSeq(path[from:], "/") {
		if identifier().MatchString(segment) {
			bounds = append(bounds, []int{from, from + len(segment)})
		}
		from += len(segment) + 1
	}
	return bounds
}

// requestShape takes out a test server's port, the ids in the path, and the values of the query.
func requestShape(request string) sqltext.Command {
	request, _, hasFragment := strings.Cut(request, "#")
	resource, query, hasQuery := strings.Cut(request, "?")
	var varying [][]int
	from := 0
	if port := localPort().FindStringSubmatchIndex(resource); port != nil {
		varying, from = append(varying, port[2:]), port[3]
	}
	c := blanks(resource, append(varying, identifiers(resource, from)...))
	if hasFragment && !hasQuery {
		c.Fixed = append(c.Fixed, "")
	}
	if !hasQuery {
		return c
	}
	values, _ := url.ParseQuery(query) // which returns all that it can read
	var keys []string
	for _, key := range slices.Sorted(maps.Keys(values)) {
		keys = append(keys, url.QueryEscape(key)+"=*")
	}
	c.Text += "?" + strings.Join(keys, "&")
	c.Fixed[len(c.Fixed)-1] += "?"
	c.Key, c.Fixed = c.Text, append(c.Fixed, "")
	return c
}

// pathShape takes out the names that os.MkdirTemp, os.CreateTemp and a test's TempDir make up.
func pathShape(path, folder string) sqltext.Command {
	below, ok := strings.CutPrefix(path, filepath.Clean(os.TempDir())+"/")
	if tests := os.Getenv("GOTMPDIR"); tests != "" && strings.HasPrefix(path, filepath.Clean(tests)+"/") {
		below, ok = path[len(filepath.Clean(tests))+1:], true
	}
	if !ok || strings.HasPrefix(path, folder+"/") {
		return blanks(path, nil)
	}
	var varying [][]int
	from := len(path) - len(below)
	if made := temporary().FindString(below); made != "" {
		varying, from = append(varying, []int{from, from + len(strings.TrimSuffix(made, "/"))}), from+len(made)
	}
	for _, bounds := range randomPart().FindAllStringIndex(path[from:], -1) {
		varying = append(varying, []int{from + bounds[0], from + bounds[1]})
	}
	c := blanks(path, varying)
	c.Fixed = slices.Replace(c.Fixed, 0, 1, "", c.Fixed[0][len(path)-len(below):]) // another shell may have another TMPDIR
	return c
}
