package session

import (
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/match"
	"github.com/rtsearch/rtsearch/instrument/site"
)

// Table returns the site table of the session's process.
func (s *Session) Table() *site.Table { return s.binary.Table }

// WholeStack returns the stack of a stop at a match, with the frames of the library in which a hook has matched.
func (s *Session) WholeStack(stop *Stop) []match.Frame {
	frames := stop.Frames
	if stop.inLibrary && !stop.Past {
		if whole, err := s.describeGoroutineByID(stop.Goroutine, api.AtMatch); err == nil {
			frames = whole.Frames
		}
	}
	return convertFrames[match.Frame](frames)
}
