package monkey

import (
	"cmp"
	"strings"

	"github.com/rtsearch/rtsearch/internal/shell"
)

// curlScript returns the lines of a shell script that sends the requests to the program when it runs without
// rtsearch. A fault becomes a comment, since curl cannot cause it. schemeOf gives the URL scheme of a server.
func curlScript(requests []*Request, schemeOf func(server string) string) []string {
	var lines []string
	for _, r := range requests {
		line := curlCommand(r, schemeOf(r.Server))
		if r.Concurrent != nil {
			line += " &"
		}
		if r.Fault != nil {
			onOneLine := strings.Join(strings.Fields(r.Fault.String()), " ")
			line += "  # " + onOneLine
		}
		lines = append(lines, line)
		if r.Concurrent != nil {
			lines = append(lines, curlCommand(r.Concurrent, schemeOf(r.Concurrent.Server)))
		}
	}
	return lines
}

// curlCommand returns the command for one request. The user has to replace TOKEN with a CSRF token,
// and PORT with the port of a server that takes any free port.
func curlCommand(r *Request, scheme string) string {
	r = r.withoutFault()
	for i, f := range r.Fields {
		if isCSRFName(f.Name) {
			r.Fields[i].Value = "TOKEN"
		}
	}
	words := []string{"curl"}
	if strings.ContainsAny(r.Path, "[]{}.") {
		// Without these flags, curl would expand brackets and resolve dots.
		words = append(words, "-g", "--path-as-is")
	}
	words = append(words, "-b", "jar", "-c", "jar")
	if scheme == "https" {
		words = append(words, "-k") // the certificate is not for localhost
	}
	if r.Method != "GET" {
		words = append(words, "-X", r.Method)
	}
	for _, f := range r.Fields {
		words = append(words, curlFieldFlags(r, f)...)
	}
	if r.JSON != "" {
		words = append(words, "-H", "Content-Type: application/json")
	}
	if body := cmp.Or(r.JSON, r.urlEncode(inForm)); body != "" && !r.Multipart {
		words = append(words, "--data-raw", body)
	}
	port := r.Server
	if !strings.HasPrefix(port, ":") {
		port = ":PORT"
	}
	words = append(words, scheme+"://localhost"+port+r.pathAndQuery())
	return shell.Join(words...)
}

// curlFieldFlags returns the flags that send a field of r, or nil if the field is part of the URL or of a
// URL-encoded body.
func curlFieldFlags(r *Request, f Field) []string {
	value := string(f.Value)
	switch location := r.sentIn(f); {
	case location == inHeader && value == "":
		return []string{"-H", f.Name + ";"} // "Name:" would remove the header
	case location == inHeader:
		return []string{"-H", f.Name + ": " + value}
	case location == inCookie:
		return []string{"-b", f.Name + "=" + value}
	case location == inForm && r.Multipart:
		return []string{"--form-string", f.Name + "=" + value}
	case location == inFile:
		// Without the quotes, a value that starts with @ would make curl upload one of the user's files.
		escaped := strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(value)
		return []string{"-F", f.Name + `="` + escaped + `";filename=` + uploadName}
	}
	return nil
}
