package intercept

import (
	"bytes"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
)

// An Event is what a process of a build reports to the process that has set up the interception.
type Event struct {
	Kind EventKind
	Text string
}

// An EventKind says what the text of an [Event] is.
type EventKind int

// These are the kinds of event.
const (
	Began    EventKind = iota // a build with probes has begun; the text is its folder
	Compiled                  // the import path of a package whose compilation has begun
	Output                    // the path to which a build is about to write a probed binary
	Scoped                    // a pattern of [Config.Scope] that has matched a package
	Make                      // the go command has been run by make; there is no text
	Warning                   // something of the user's that has no probes, and why
	Remark                    // a build that has been left plain on purpose, and why
)

func (f *Folder) log() string { return filepath.Join(f.Path, "log") }

// Report adds an event to the log. A build must not fail for the sake of a report, so errors are ignored.
func (f *Folder) Report(kind EventKind, text string) {
	log, err := os.OpenFile(f.log(), os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o600)
	if err != nil {
		return
	}
	defer log.Close()
	_ = json.NewEncoder(log).Encode(Event{kind, text}) // it makes a single write, so the lines of two processes never mix
}

// ReadLog returns the events that follow an offset in the log, and the offset that follows them.
func (f *Folder) ReadLog(offset int64) (events []Event, next int64) {
	log, err := os.Open(f.log())
	if err != nil {
		return nil, offset
	}
	defer log.Close()
	if _, err := log.Seek(offset, io.SeekStart); err != nil {
		return nil, offset
	}
	unread, _ := io.ReadAll(log)
	unread = unread[:bytes.LastIndexByte(unread, '\n')+1] // the last line may still be incomplete
	for line := range bytes.Lines(unread) {
		var event Event
		if err := json.Unmarshal(line, &event); err == nil {
			events = append(events, event)
		}
	}
	return events, offset + int64(len(unread))
}
