package localize

// This file takes the values out of external calls, so that calls which differ only in their values are one
// suspect. Package sqltext does that for SQL. Requests and paths are handled here.

import (
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/diagnose/internal/suite"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/sqltext"
)

// A shape is the text of an external call without what differs from test to test, or from run to run.
// Requests and paths use the fields of a [sqltext.Command] as SQL does, with a * in Text for each value.
type shape struct {
	kind Kind
	sqltext.Command
}

// shapeOf returns the shape of an external call that a test of the package in packageDir has made.
func shapeOf(call *suite.ExternalCall, packageDir string) *shape {
	switch call.Backend {
	case rt.Database:
		return &shape{SQL, sqltext.Normalize(call.Text, sqltext.DialectOf(call.Driver))}
	case rt.Web:
		return &shape{Request, normalizeRequest(call.Text)}
	}
	return &shape{Path, normalizePath(call.Text, packageDir)}
}

var (
	// localPortPattern matches a request to this machine, up to the port, which is its group.
	localPortPattern = lazy.Regexp(`^\S* \w+://(?:[^/@]*@)?(?:localhost|127\.[\d.]+|\[::1?\]|0\.0\.0\.0):(\d+)`)
	// idPattern matches a segment of a URL's path that is a number, a UUID or a long hexadecimal number.
	idPattern = lazy.Regexp(`^(\d+|[[:xdigit:]]{8}(-[[:xdigit:]]{4}){3}-[[:xdigit:]]{12}|[[:xdigit:]]{16,})$`)
	// randomNumberPattern matches the number that os.MkdirTemp and os.CreateTemp put into a name.
	randomNumberPattern = lazy.Regexp(`\d{5,}`)
	// testTempDirPattern matches the two folders that testing.T.TempDir makes, such as "TestName123/001/".
	testTempDirPattern = lazy.Regexp(`^[^/]*\d/\d{3}(/|$)`)
)

// A span is a range of byte offsets in a text.
type span struct{ start, end int }

// maskSpans replaces each of the given spans of a text with a *. The spans must be in order.
func maskSpans(text string, values []span) (masked sqltext.Command) {
	offset := 0
	for _, value := range values {
		masked.Fixed = append(masked.Fixed, text[offset:value.start])
		offset = value.end
	}
	masked.Fixed = append(masked.Fixed, text[offset:])
	masked.Text = strings.Join(masked.Fixed, "*")
	masked.Key = masked.Text
	return masked
}

// idSpans returns the spans of the segments of a URL that are ids. It looks only from the given offset on.
func idSpans(resource string, offset int) (ids []span) {
	for segment := range strings.SplitSeq(resource[offset:], "/") {
		if idPattern().MatchString(segment) {
			ids = append(ids, span{offset, offset + len(segment)})
		}
		offset += len(segment) + 1
	}
	return ids
}

// normalizeRequest takes a request's method and URL, and takes out the port of a test's server, the ids in the
// path, the values of the URL's parameters, and the fragment. It sorts the parameters by their names.
func normalizeRequest(request string) sqltext.Command {
	request, _, hasFragment := strings.Cut(request, "#")
	resource, parameters, hasParameters := strings.Cut(request, "?")
	var values []span
	offset := 0
	if match := localPortPattern().FindStringSubmatchIndex(resource); match != nil {
		port := span{match[2], match[3]}
		values = append(values, port)
		offset = port.end
	}
	masked := maskSpans(resource, append(values, idSpans(resource, offset)...))
	if hasParameters {
		parsed, _ := url.ParseQuery(parameters) // with an error, it still returns all that it can parse
		var names []string
		for _, name := range slices.Sorted(maps.Keys(parsed)) {
			names = append(names, url.QueryEscape(name)+"=*")
		}
		masked.Text += "?" + strings.Join(names, "&")
		masked.Key = masked.Text
		masked.Fixed[len(masked.Fixed)-1] += "?"
	}
	if hasParameters || hasFragment {
		masked.Fixed = append(masked.Fixed, "") // the rest of the URL counts as one value
	}
	return masked
}

// normalizePath takes out the names that os.MkdirTemp, os.CreateTemp and testing.T.TempDir make up.
// It leaves a path below packageDir alone, even if the package is itself in a temporary folder.
func normalizePath(path, packageDir string) sqltext.Command {
	belowTemp, isTemporary := cutTempDir(path)
	if _, inPackage := cutDir(path, packageDir); !isTemporary || inPackage {
		return maskSpans(path, nil)
	}
	tempDirLength := len(path) - len(belowTemp)
	var values []span
	offset := tempDirLength
	if testDirs := testTempDirPattern().FindString(belowTemp); testDirs != "" {
		values = append(values, span{offset, offset + len(strings.TrimSuffix(testDirs, "/"))})
		offset += len(testDirs)
	}
	for _, match := range randomNumberPattern().FindAllStringIndex(path[offset:], -1) {
		values = append(values, span{offset + match[0], offset + match[1]})
	}
	masked := maskSpans(path, values)
	// The temporary folder is not fixed either: the find command may be run in a shell with another TMPDIR.
	masked.Fixed = slices.Replace(masked.Fixed, 0, 1, "", masked.Fixed[0][tempDirLength:])
	return masked
}

// cutTempDir returns the part of a path below the temporary folder, and reports whether the path is in that
// folder. Package testing prefers GOTMPDIR to the usual temporary folder, so both count.
func cutTempDir(path string) (below string, found bool) {
	if dir := os.Getenv("GOTMPDIR"); dir != "" {
		if below, found := cutDir(path, dir); found {
			return below, true
		}
	}
	return cutDir(path, os.TempDir())
}

// cutDir returns the part of a path below a folder, with slashes as separators, and reports whether the path is there.
func cutDir(path, dir string) (below string, found bool) {
	return strings.CutPrefix(filepath.ToSlash(path), filepath.ToSlash(filepath.Clean(dir))+"/")
}
