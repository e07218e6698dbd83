// Package jsonl reads the results that the diagnose commands store with --json.
//
// A file of results is in the JSON Lines format. Each line is an object whose field "event" says what kind of
// event it is. The first event is a header: it is named after the command, and has the version of that
// command's format. docs/json.md describes the events.
//
// An editor or a shell may have saved the file again, so any white space is allowed between
// and inside events, and a byte order mark may announce UTF-8 or UTF-16.
//
// Errors name the line at fault. The caller, which has opened the file, adds the file's name.
package jsonl

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// A Format describes the results of one command.
type Format struct {
	Command string // the command's name, which is also the kind of the header
	Version int    // the newest version that can be read
}

// A FormatError reports a file that does not hold the results of the expected command.
type FormatError struct{ Command string }

func (e *FormatError) Error() string {
	return fmt.Sprintf("it is not what 'rtsearch %s --json' writes", e.Command)
}

// A VersionError reports results that a newer rtsearch has written.
type VersionError struct{ Version int }

func (e *VersionError) Error() string {
	return fmt.Sprintf("it has version %d, which needs a newer rtsearch", e.Version)
}

// A LineError reports an event that cannot be used.
type LineError struct {
	Line int // where the event begins, counted from 1
	Err  error
}

func (e *LineError) Error() string { return fmt.Sprintf("line %d is damaged: %v", e.Line, e.Err) }

func (e *LineError) Unwrap() error { return e.Err }

// An Event is one object of a file of results.
type Event struct {
	Kind string // the value of the field "event"
	Line int    // where the event begins, counted from 1

	text json.RawMessage
}

// Decode stores the event's fields in the value that v points to, as [json.Unmarshal] does.
func (e Event) Decode(v any) error {
	err := json.Unmarshal(e.text, v)
	// The message of encoding/json names Go types, which mean nothing to the user.
	if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok {
		if mismatch.Field == "" {
			return errors.New("it is not a JSON object")
		}
		return fmt.Errorf("its field %q cannot hold this %s", mismatch.Field, mismatch.Value)
	}
	return err
}

// A Warning is the event in which any command stores a warning.
type Warning struct {
	Event   string `json:"event"`
	Message string `json:"message"`
}

// NewWarning returns the event for a warning.
func NewWarning(message string) Warning { return Warning{"warning", message} }

// Read reads a file of results. It checks the header and decodes it into the value that header points to.
// Then it calls handle for each later event, and stops at the first error, which it wraps in a [LineError].
// It returns the line of the last event, for a caller that finds the results incomplete.
func (f Format) Read(from io.Reader, header any, handle func(Event) error) (lastLine int, _ error) {
	text, err := io.ReadAll(transform.NewReader(from, unicode.BOMOverride(transform.Nop)))
	if err != nil {
		return 0, err
	}
	s := &scanner{text: text, decoder: json.NewDecoder(bytes.NewReader(text)), line: 1}
	if err := f.readHeader(s, header); err != nil {
		return 0, err
	}
	for {
		lastLine = s.line
		event, err := s.next()
		if errors.Is(err, io.EOF) {
			return lastLine, nil
		}
		if err == nil {
			err = handle(event)
		}
		if err != nil {
			return 0, &LineError{event.Line, err}
		}
	}
}

// readHeader reads the first event, checks its kind and its version, and decodes it into header.
func (f Format) readHeader(s *scanner, header any) error {
	event, err := s.next()
	// A first line that begins as our headers do is a damaged header, and not the start of some other file.
	if err != nil && bytes.HasPrefix(s.text[s.offset:], fmt.Appendf(nil, `{"event":%q`, f.Command)) {
		return &LineError{event.Line, err}
	}
	if err != nil || event.Kind != f.Command {
		return &FormatError{f.Command}
	}
	// The version comes first, because a newer header may not fit the caller's type.
	var versioned struct{ Version int }
	if err := event.Decode(&versioned); err != nil {
		return &LineError{event.Line, err}
	}
	if versioned.Version > f.Version {
		return &VersionError{versioned.Version}
	}
	if err := event.Decode(header); err != nil {
		return &LineError{event.Line, err}
	}
	return nil
}

// A scanner splits a text into events, and counts lines.
type scanner struct {
	text    []byte
	decoder *json.Decoder // reads text
	offset  int           // where the latest event begins in text
	line    int           // the line of that offset
}

// next returns the next event, or [io.EOF]. With any other error, the event still has its line.
func (s *scanner) next() (Event, error) {
	rest := bytes.TrimLeft(s.text[s.decoder.InputOffset():], " \t\r\n")
	start := len(s.text) - len(rest)
	s.line += bytes.Count(s.text[s.offset:start], []byte("\n"))
	s.offset = start

	event := Event{Line: s.line}
	if err := s.decoder.Decode(&event.text); err != nil {
		return event, err
	}
	var named struct{ Event string }
	err := event.Decode(&named)
	event.Kind = named.Event
	return event, err
}
