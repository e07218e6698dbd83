package monkey

import (
	"context"
	"errors"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/crash"
	"github.com/rtsearch/rtsearch/diagnose/internal/sandbox"
	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/instrument/match"
)

// A campaign is the state of one run or replay.
//
// A campaign is copied to vary its binary, as for each package of tests, or to set pretendWrites.
// The copies share the findings and the sandbox.
type campaign struct {
	config   Config // with the defaults filled in
	findings *findings
	sandbox  *sandbox.Sandbox

	binary      *instrument.Binary // nil until the build
	crashReader *crash.Reader      // parses the crashes of binary

	pretendWrites bool      // in new instances, the writes that the sandbox refuses seem to succeed
	start         time.Time // when the budget of time began
}

// newCampaign returns a campaign that has no binary yet. The caller must close the campaign's sandbox.
func newCampaign(ctx context.Context, config Config) (*campaign, error) {
	if err := config.Check(); err != nil {
		return nil, err
	}
	config.setDefaults()
	config.Options.Kind = instrument.Monkey
	config.Options.Optimize = true
	boxes, err := sandbox.New(ctx, sandbox.Config{Permit: config.Permit})
	if err != nil {
		return nil, err
	}
	return &campaign{config: config, findings: newFindings(), sandbox: boxes, start: time.Now()}, nil
}

// build builds the program. If it succeeds, the caller must close c.binary.
func (c *campaign) build(ctx context.Context) error {
	binary, err := instrument.Build(ctx, c.config.onlyPattern(), c.config.Options)
	if err != nil {
		return err
	}
	if err := c.useBinary(binary); err != nil {
		binary.Close()
		return err
	}
	if c.config.Progress != nil {
		c.config.Progress(Progress{})
	}
	c.start = time.Now()
	return nil
}

// useBinary makes binary the program that the campaign runs.
// It returns an error if the binary lacks a hook that the sandbox relies on.
func (c *campaign) useBinary(binary *instrument.Binary) error {
	if err := sandbox.CheckHooks(binary); err != nil {
		return err
	}
	for _, warning := range binary.Table.Warnings() {
		c.findings.warn("%s", warning)
	}
	reader, err := crash.NewReader(binary)
	if err != nil {
		return err
	}
	c.binary = binary
	c.crashReader = reader
	c.findings.addStaticCalls(binary.Table)
	return nil
}

// inScope reports whether a stack frame is in one of the packages that the user wants provoked.
func (c *campaign) inScope(frame match.Frame) bool { return c.binary.Table.InScope(frame.File) }

// errOutOfRequests says that Config.Requests requests have been sent.
var errOutOfRequests = errors.New("the budget is spent")

// countRequest takes one request, or one run of a test, out of the budget, or returns errOutOfRequests.
func (c *campaign) countRequest() error {
	f := c.findings
	f.mu.Lock()
	defer f.mu.Unlock()
	if f.summary.Requests >= c.config.Requests {
		return errOutOfRequests
	}
	f.summary.Requests++
	if c.config.Progress != nil {
		c.config.Progress(Progress{Requests: f.summary.Requests, Crashes: len(f.buckets), Tests: c.config.Options.Test})
	}
	return nil
}
