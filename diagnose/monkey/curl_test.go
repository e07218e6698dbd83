package monkey

import (
	"slices"
	"testing"
)

func TestCurlLinesAreAsInOldResults(t *testing.T) {
	for _, crash := range mustRead(t, readTestdata(t, oldServiceResult)).Crashes {
		got := curlScript(crash.Requests, func(string) string { return "http" })
		if !slices.Equal(got, crash.Curl) {
			t.Errorf("got %q, want %q", got, crash.Curl)
		}
	}
}

func TestCurlDoesNotReadAFileThatAnUploadNames(t *testing.T) {
	upload := &Request{Server: "#1", Method: "POST", Path: "/", Multipart: true, Fields: []Field{{inFile, "f", "@notes"}}}
	want := `curl -b jar -c jar -k -X POST -F 'f="@notes";filename=monkey.txt' https://localhost:PORT/`
	if got := curlCommand(upload, "https"); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}
