package suite

import (
	"errors"
	"sync/atomic"
	"time"

	"github.com/rtsearch/rtsearch/agent/cover"
	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

const (
	// pollPeriod is how often a test process's progress and memory are checked.
	pollPeriod = 100 * time.Millisecond
	// samplePeriod is how often the watchdog gets a sample. The system counts processor time too
	// coarsely for a shorter period.
	samplePeriod = 500 * time.Millisecond
)

// errHung says that a test process has met its [RunOptions.Timeout].
var errHung = errors.New("the tests hang")

// A monitor follows a running test process through its coverage file. It reports
// progress, and applies the timeout.
type monitor struct {
	process    *child.Process
	coverage   *cover.File
	importPath string
	options    RunOptions

	reported   uint64    // how many tests Progress has been told of
	changes    uint64    // how often a test had begun, waited or ended, at the last check
	lastChange time.Time // when that number was last seen to change
	watchdog   watchdog  // used only with [RunOptions.AllowSlow]
}

func newMonitor(process *child.Process, coverage *cover.File, importPath string, options RunOptions) *monitor {
	return &monitor{
		process:    process,
		coverage:   coverage,
		importPath: importPath,
		options:    options,
		lastChange: time.Now(),
		watchdog:   watchdog{limit: options.Timeout},
	}
}

// check is called once in each pollPeriod. It returns errHung if the process is to be killed.
func (m *monitor) check() error {
	m.reportProgress()
	if m.options.Timeout != 0 && m.timedOut() {
		return errHung
	}
	return nil
}

// reportProgress tells [RunOptions.Progress] of the tests that have begun since the last call.
func (m *monitor) reportProgress() {
	begun := atomic.LoadUint64(&m.coverage.LastTest)
	if begun > m.reported && m.options.Progress != nil {
		m.options.Progress(m.importPath, int(begun-m.reported))
		m.reported = begun
	}
}

// timedOut applies [RunOptions.Timeout], in the way that [RunOptions.AllowSlow] chooses.
func (m *monitor) timedOut() bool {
	if !m.options.AllowSlow {
		if changes := atomic.LoadUint64(&m.coverage.Changes); changes != m.changes {
			m.changes = changes
			m.lastChange = time.Now()
		}
		return time.Since(m.lastChange) > m.options.Timeout
	}
	if time.Since(m.watchdog.last.at) < samplePeriod {
		return false
	}
	sample := readActivity(m.coverage)
	sample.cpu = m.process.CPUTime()
	sample.output = m.process.OutputSize()
	return m.watchdog.hangs(sample)
}
