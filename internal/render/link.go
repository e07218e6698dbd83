package render

import (
	"net/url"
	"os"
	"path/filepath"
	"runtime"
	"strconv"
	"strings"

	"github.com/charmbracelet/x/ansi"
)

// Link is like [Text.Line]. On a terminal, the name is also a hyperlink to the line.
func (t *Text) Link(file string, line int) string {
	name := t.Line(file, line)
	if !t.linked || !filepath.IsAbs(file) {
		return name
	}
	return ansi.SetHyperlink(lineURL(linkHost(), file, line)) + name + ansi.ResetHyperlink()
}

// lineURL returns the URL of a line. The terminals that open an editor take the line's number from the fragment.
func lineURL(host, file string, line int) string {
	path := "/" + strings.TrimPrefix(filepath.ToSlash(file), "/") // on Windows, a path starts with its drive
	link := url.URL{Scheme: "file", Host: host, Path: path, Fragment: strconv.Itoa(line)}
	return link.String()
}

// linkHost returns the host for the URL of a file. With it, a terminal that shows a remote
// shell does not open a local file of the same name. VS Code and Windows would take it for a network share.
func linkHost() string {
	if inVSCode() || runtime.GOOS == "windows" {
		return ""
	}
	host, _ := os.Hostname() // a URL with no host is valid too
	return host
}

func inVSCode() bool { return os.Getenv("TERM_PROGRAM") == "vscode" }

// supportsLinks reports whether f is a terminal that shows a hyperlink, or else passes over its escape sequence.
// The Linux console and the serial terminals would print a part of the sequence. The plain console of Windows shows no links.
func supportsLinks(f *os.File) bool {
	if runtime.GOOS == "windows" && os.Getenv("WT_SESSION") == "" && !inVSCode() {
		return false
	}
	name := os.Getenv("TERM")
	return supportsEscapes(f) && name != "linux" && !strings.HasPrefix(name, "vt")
}
