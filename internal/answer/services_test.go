package answer_test

import (
	"bufio"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/answer"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

const stockKey = "s3cr3t-0f-the-stock"

// services holds the binaries of the programs in testdata/services.
type services struct {
	run      // only for its folder
	binaries map[string]string
}

func buildServices(t *testing.T) services {
	testenv.SkipIfShort(t)
	dir, err := filepath.Abs("testdata/services")
	must(t, err)
	s := services{run{dir: dir}, make(map[string]string)}
	for _, name := range []string{"importer", "stock", "front"} {
		binary, err := instrument.Build(t.Context(), "./"+name, instrument.Options{Dir: dir})
		must(t, err)
		t.Cleanup(func() { binary.Close() })
		s.binaries[name] = binary.Path
	}
	return s
}

// newRun returns a run that goes on, and has an empty record. It is not related to any other.
func newRun(t *testing.T, name string) answer.Run {
	r := answer.Run{Name: name, Dir: t.TempDir(), Record: filepath.Join(t.TempDir(), "record"), Started: time.Now()}
	must(t, recordfile.Create(r.Record))
	return r
}

func (s services) command(t *testing.T, r answer.Run, program string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(t.Context(), s.binaries[program], args...)
	cmd.Dir = r.Dir
	cmd.Env = append(cmd.Environ(), record.Variable+"="+r.Record, "STOCK_KEY="+stockKey, "FILTER=door 5 was left open overnight")
	return cmd
}

// runToEnd runs a program as a process of a run.
func (s services) runToEnd(t *testing.T, r answer.Run, program string, args ...string) {
	if output, err := s.command(t, r, program, args...).CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", program, err, output)
	}
}

// startStock starts the stock as a process of a run, and returns its URL.
func (s services) startStock(t *testing.T, r answer.Run, database string) string {
	cmd := s.command(t, r, "stock", database)
	stdout, err := cmd.StdoutPipe()
	must(t, err)
	must(t, cmd.Start())
	t.Cleanup(func() { _ = cmd.Wait() }) // the end of the test has killed it
	url, err := bufio.NewReader(stdout).ReadString('\n')
	must(t, err)
	return strings.TrimSpace(url)
}

func across(t *testing.T, text string, asked answer.Run, others ...answer.Run) answer.Answer {
	t.Helper()
	result, err := answer.Across(text, asked, others)
	must(t, err)
	if len(result.Answers) == 0 {
		t.Fatalf("%q has no answer", text)
	}
	return result.Answers[0]
}

// route describes the hops of an answer, as in "stock > front: an HTTP response".
func route(a answer.Answer) string {
	var hops []string
	for _, hop := range a.Hops {
		hops = append(hops, fmt.Sprintf("%s > %s: %s", hop.From.Service, hop.To.Service, hop.Via))
	}
	return strings.Join(hops, "; ")
}

const (
	byResponse = "stock > front: an HTTP response"
	byRequest  = "front > stock: an HTTP request"
	byTable    = "importer > stock: the table notes; " + byResponse
)

// crossings lists texts that the front or the stock shows, each with its first answer and the way of its words.
var crossings = []struct{ about, shownBy, text, place, route string }{
	{"JSON", "front", "Stock: Only 3 <kettles> are left", "stock/main.go:Only %d", byResponse},
	{"in an error", "front", "no price: we have never sold that", "stock/main.go:never sold", byResponse},
	{"mostly the receiver's words", "front", "All that the warehouse has to say is: fine", "front/main.go:All that", byResponse},
	{"words that two responses share", "front", "final: summer sale", "stock/main.go:final", byResponse},
	{"a header", "front", "prices rise on Monday", "stock/main.go:prices rise", byResponse},
	{"gzip", "front", "the lift is out of order", "stock/main.go:the lift", byResponse},
	{"a row", "front", "door 5 was left open overnight", "importer/main.go:left open", byTable},
	{"a short row", "front", "pending", `importer/main.go:"pending"`, byTable},
	{"an argument that is a struct", "front", "the night shift has gone home", "importer/main.go:night shift", byTable},
	{"the end of a long argument", "front", "mind the gap by the ramp", "importer/main.go:mind the gap", byTable},
	{"a literal in SQL", "front", "pallets go to the north yard", "importer/main.go:pallets", byTable},
	{"a URL", "stock", "the front has opened its doors", "front/main.go:has opened", byRequest},
	{"a form", "stock", "the front is closing for lunch", "front/main.go:for lunch", byRequest},
}

func TestServices(t *testing.T) {
	t.Parallel()
	s := buildServices(t)
	runs := map[string]answer.Run{"importer": newRun(t, "importer"), "stock": newRun(t, "stock"), "front": newRun(t, "front")}
	importer, stock, front := runs["importer"], runs["stock"], runs["front"]
	s.runToEnd(t, importer, "importer", "notes.db")
	importer.Ended = time.Now()
	url := s.startStock(t, stock, filepath.Join(importer.Dir, "notes.db"))
	s.runToEnd(t, front, "front", url)

	t.Run("a record for each", func(t *testing.T) {
		for _, c := range crossings {
			others := slices.DeleteFunc([]answer.Run{importer, stock, front}, func(r answer.Run) bool { return r.Name == c.shownBy })
			a := across(t, c.text, runs[c.shownBy], others...)
			s.checkCrossing(t, c.about, a, c.place, c.route)
			if elsewhere := a.Service != c.shownBy; a.Pause == nil || (a.Pause.Run != nil) != elsewhere || elsewhere && a.Pause.Run.Name != a.Service {
				t.Errorf("%s: the line is in %s, and the pause is %+v", c.about, a.Service, a.Pause)
			}
		}
	})
	t.Run("one record for all", func(t *testing.T) {
		all := newRun(t, "make")
		s.runToEnd(t, all, "importer", "notes.db")
		s.runToEnd(t, all, "front", s.startStock(t, all, "notes.db"))
		for _, c := range crossings {
			a := across(t, c.text, all)
			s.checkCrossing(t, c.about, a, c.place, c.route)
			if a.Pause == nil || a.Pause.Run != nil {
				t.Errorf("%s: the pause is %+v", c.about, a.Pause)
			}
		}
	})
	t.Run("the parts of a command's record", func(t *testing.T) {
		// linkParts returns a run whose parts are the records of some others, the earliest first.
		linkParts := func(parts ...answer.Run) answer.Run {
			// The folder must outlast the stock, since Windows cannot remove a link to a record that is mapped.
			dir, err := os.MkdirTemp(importer.Dir, "")
			must(t, err)
			command := answer.Run{Name: "air", Record: filepath.Join(dir, "record"), Started: importer.Started}
			for i, part := range parts {
				must(t, os.Link(part.Record, recordfile.PartOf(command.Record, i+1).Path))
			}
			must(t, os.Link(parts[len(parts)-1].Record, command.Record))
			return command
		}
		const text, place = "door 5 was left open overnight", "importer/main.go:left open"
		s.checkCrossing(t, "of the asked run", across(t, text, linkParts(importer, stock, front)), place, byTable)
		s.checkCrossing(t, "of another run", across(t, text, front, linkParts(importer, stock)), place, byTable)
	})
	t.Run("pieces", func(t *testing.T) {
		var got []string
		for _, piece := range across(t, "no price: we have never sold that", front, stock).Pieces {
			got = append(got, piece.Service+": "+strings.TrimSpace(piece.Text))
		}
		if want := []string{"front: no price:", "stock: we have never sold that"}; !slices.Equal(got, want) {
			t.Errorf("got %q, want %q", got, want)
		}
	})
	t.Run("through a service's own database", func(t *testing.T) {
		reader := newRun(t, "reader")
		s.runToEnd(t, reader, "front", url, "/notes/posted")
		a := across(t, "a lorry is waiting at the gate", reader, importer, stock, front)
		s.checkCrossing(t, "three hops", a, "front/main.go:a lorry", byRequest+"; stock > stock: the table notes; stock > reader: an HTTP response")
	})
	t.Run("the same rows in another database", func(t *testing.T) {
		stranger := newRun(t, "stranger")
		stranger.Related = true
		s.runToEnd(t, stranger, "importer", "notes.db")
		reader := newRun(t, "front")
		s.runToEnd(t, reader, "front", url, "/notes/door")
		if got := route(across(t, "door 5 was left open overnight", reader, stranger, stock)); got != byResponse {
			t.Errorf("the route is %q", got)
		}
	})
	t.Run("the same words from another server", func(t *testing.T) {
		const text = "pallets go to the north yard"
		// The stock has sent the long text before, and sends the short one during the very request.
		other := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
			if r.URL.Path != "/short" {
				fmt.Fprint(w, text)
			} else if response, err := http.Get(url + "/short"); err == nil {
				_, _ = io.Copy(w, response.Body)
				response.Body.Close()
			}
		}))
		defer other.Close()
		reader := newRun(t, "front")
		s.runToEnd(t, reader, "front", other.URL, "/long", "/short")
		for _, text := range []string{text, "fine"} {
			if a := across(t, text, reader, importer, stock); len(a.Hops) > 0 || a.Service != "" {
				t.Errorf("%q has led to %s:%d", text, a.File, a.Line)
			}
		}
	})
	t.Run("the secrets of the sender", func(t *testing.T) {
		for _, text := range []string{"the till is unlocked by", "the till is unlocked by s3cr3t-0f-the-shop"} {
			result, err := answer.Across(text, front, []answer.Run{stock})
			must(t, err)
			if all := fmt.Sprintf("%+v %+v", result, result.Answers[0].Pause); route(result.Answers[0]) != byResponse || strings.Contains(all, "the-stock") {
				t.Errorf("%q: got %s", text, all)
			}
		}
	})
	t.Run("only what was written to the network goes on", func(t *testing.T) {
		const text = "we have never sold that"
		for _, c := range []struct {
			to      string
			written time.Time
			want    bool
		}{
			{"an HTTP response", front.Started, true},
			{"standard output", front.Started, false},
			{"an HTTP response", time.Now().Add(time.Second), false},
		} {
			if got := answer.MayHaveReceived(front.Record, text, c.to, c.written); got != c.want {
				t.Errorf("%+v: got %t", c, got)
			}
		}
	})
	t.Run("a damaged record", func(t *testing.T) {
		damaged := newRun(t, "damaged")
		damaged.Started = importer.Started
		must(t, os.Truncate(damaged.Record, 100))
		s.checkCrossing(t, "a row", across(t, "door 5 was left open overnight", front, damaged, stock, importer), "importer/main.go:left open", byTable)
	})
}

func (s services) checkCrossing(t *testing.T, about string, a answer.Answer, place, wantRoute string) {
	t.Helper()
	s.checkPlace(t, a.Place, place)
	if service, _, _ := strings.Cut(place, "/"); route(a) != wantRoute || a.Service != service || a.Near {
		t.Errorf("%s: the answer is in %q by the route %q, want %s by %q", about, a.Service, route(a), service, wantRoute)
	}
}
