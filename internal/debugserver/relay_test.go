//go:build unix

package debugserver

import (
	"io"
	"net"
	"testing"
)

func TestRelayReportsTheEnd(t *testing.T) {
	const killed = 137 // the code if debugserver ends without reporting one
	for name, test := range map[string]struct {
		request string // "" if debugserver speaks unasked
		reply   string
		want    string // what Delve gets, or "" for nothing
		code    int
	}{
		"exit":                           {"vCont;c", "W0f", "W0f", 15},
		"signal":                         {"vCont;c", "X0f;description:5465726d;", "W8f", 143},
		"signal during a pause":          {"", "X0f", "", 143},
		"signal during another request":  {"p10;thread:1;", "X0f", "", 143},
		"exec":                           {"vCont;c", "T05thread:1;reason:exec;", "T95thread:1;reason:exec;", killed},
		"memory that looks like an exit": {"x1000,3", "W01", "W01", killed},
	} {
		t.Run(name, func(t *testing.T) {
			delve, toDelve := net.Pipe()
			server, toServer := net.Pipe()
			var r relay
			go r.run(toDelve, toServer)
			go func() {
				defer server.Close()
				if test.request != "" {
					_, _ = delve.Write(frame([]byte(test.request)))
					_, _ = io.ReadFull(server, frame([]byte(test.request)))
				}
				_, _ = server.Write(frame([]byte(test.reply)))
			}()
			got, err := io.ReadAll(delve)
			var want []byte
			if test.want != "" {
				want = frame([]byte(test.want))
			}
			if code, ended := r.exitCode(); err != nil || string(got) != string(want) || !ended || code != test.code {
				t.Errorf("Delve gets %q, %v, and the exit code is %d, %v; want %q and %d", got, err, code, ended, want, test.code)
			}
		})
	}
}
