package answer

// This file has the services that a question may lead into. A service is one process of one record.

import (
	"cmp"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/rtsearch/rtsearch/agent/record"
	"github.com/rtsearch/rtsearch/internal/recordfile"
	sourcetext "github.com/rtsearch/rtsearch/internal/source"
)

// Across is like [Where] for the record of the run that is asked. It also follows the words that have come through the
// network or a database into the service that has sent them, which is another process of that run, or one of the other runs.
// It reads the record of another run only if that run can have sent some of the words, and passes over one that is damaged.
func Across(text string, asked Run, others []Run) (*Result, error) {
	ix, hits, err := findInRecord(asked.Record, text)
	if err != nil {
		return nil, err
	}
	asked.Related = true
	sys := &system{lookupsLeft: maxLookups}
	sys.addFile(&asked, ix.Path, func(string) (*recordfile.Record, error) { return ix.Record, nil })
	for _, part := range ix.Parts {
		if !sourcetext.Same(part.Path, ix.Path) {
			sys.addFile(&asked, part.Path, recordfile.Read)
		}
	}
	for _, run := range others {
		parts := recordfile.Parts(run.Record)
		if len(parts) == 0 {
			parts = []recordfile.Part{{Path: run.Record}}
		}
		for _, part := range parts {
			sys.addFile(&run, part.Path, recordfile.Read)
		}
	}
	result := sys.answer(ix, hits)
	result.Gaps = gaps(ix.Record)
	return result, nil
}

// A system is the runs that one question may lead into.
type system struct {
	files       []*runFile // the first has the text that was asked for
	lookupsLeft int        // see [maxLookups]
}

// maxLookups is for how many parts of a text the sender is looked for. Each may take a pass over all records.
const maxLookups = 64

// A runFile is the record of a run, or one part of it. It is read when its services are first needed.
type runFile struct {
	run      *Run
	services func() []*service

	// These cover all of its services. Unlike those, they take little time to read and little memory.
	writes    func() []write
	sendTimes func() []int64 // see [readSendTimes]
}

func (sys *system) addFile(run *Run, path string, read func(path string) (*recordfile.Record, error)) {
	sys.files = append(sys.files, &runFile{
		run: run,
		services: sync.OnceValue(func() []*service {
			r, err := read(path)
			if err != nil {
				return nil
			}
			return sys.splitRecord(run, r)
		}),
		writes:    sync.OnceValue(func() []write { return readWrites(path) }),
		sendTimes: sync.OnceValue(func() []int64 { return readSendTimes(path) }),
	})
}

// wentOnBetween reports whether a run went on at some time between two others.
func (run *Run) wentOnBetween(since, until int64) bool {
	const endMargin = 2 * time.Minute // the end of a run is noted early if rtsearch is killed
	return run.Started.Before(time.Unix(0, until)) && (run.Ended.IsZero() || run.Ended.Add(endMargin).After(time.Unix(0, since)))
}

// sentBetween reports whether some service of a file has sent anything through the network between two times.
func (f *runFile) sentBetween(since, until int64) bool {
	if !f.run.wentOnBetween(since, until) {
		return false
	}
	times := f.sendTimes()
	i, _ := slices.BinarySearch(times, since)
	return i < len(times) && times[i] <= until
}

// servicesOf returns the services of the files that wanted is true of. It calls wanted concurrently.
func (sys *system) servicesOf(wanted func(*runFile) bool) []*service {
	services := make([][]*service, len(sys.files))
	var readers errgroup.Group
	readers.SetLimit(runtime.GOMAXPROCS(0))
	for i, file := range sys.files {
		readers.Go(func() error {
			if wanted(file) {
				services[i] = file.services()
			}
			return nil
		})
	}
	_ = readers.Wait() // no reader fails
	return slices.Concat(services...)
}

// answer is like [index.answer] for the index of the asked record, and follows the hits into other services.
//
// In a record of several processes, the constants of one can claim the text of another by content alone. That gives a line,
// but no hop. So the process of each hit is also asked on its own, and its answer is used if that does have a hop.
func (sys *system) answer(ix *index, hits []hit) *Result {
	services := sys.files[0].services()
	if len(services) == 1 {
		ix.service = services[0]
		services[0].index = func() *index { return ix }
		return ix.answer(hits)
	}
	byContent := ix.answer(hits)
	latestFirst := slices.DeleteFunc(slices.Clone(hits), func(h hit) bool { return h.process() == 0 || !ix.newScene(&h).sharesInput() })
	slices.SortStableFunc(latestFirst, func(a, b hit) int { return cmp.Compare(b.sequence(), a.sequence()) })
	for _, h := range slices.CompactFunc(latestFirst, func(a, b hit) bool { return a.process() == b.process() }) {
		own := services[slices.IndexFunc(services, func(v *service) bool { return v.process == h.process() })]
		result := own.index().answer(slices.DeleteFunc(slices.Clone(hits), func(other hit) bool { return other.process() != own.process }))
		if len(result.Answers) == 0 || len(result.Answers[0].Hops) == 0 {
			continue
		}
		// A lesser hit may be the same words further on their way. Otherwise it was shown for another reason.
		if own.process == hits[0].process() || len(byContent.Answers) > 0 && result.Answers[0].Place == byContent.Answers[0].Place {
			return result
		}
	}
	return byContent
}

// A service is a process of a run. Its lists of entries have the oldest first.
type service struct {
	system  *system
	run     *Run
	record  *recordfile.Record // with the other processes too
	process uint32
	name    string

	entries  []*entry
	requests []*entry        // the HTTP requests that it has sent
	queries  []*entry        // the SQL that it has sent
	ports    map[uint64]bool // at which it has been called

	// These are worked out when they are first needed.
	index     func() *index
	outgoing  func() []*passage // see [service.listOutgoing]
	writes    func() []write    // of its queries
	databases func() []string   // see [service.listDatabases]
}

// splitRecord returns the services of a run. The entries of its record must not be moved afterwards.
func (sys *system) splitRecord(run *Run, r *recordfile.Record) (services []*service) {
	byProcess := make(map[uint32]*service)
	for i := range r.Entries {
		e := &r.Entries[i]
		v := byProcess[e.Process]
		if v == nil {
			v = sys.newService(run, r, e)
			byProcess[e.Process] = v
			services = append(services, v)
		}
		v.entries = append(v.entries, e)
		switch {
		case e.Kind == record.Accepted:
			v.ports[e.Detail] = true
		case isSentRequest(e):
			v.requests = append(v.requests, e)
		case isQuery(e):
			v.queries = append(v.queries, e)
		}
	}
	// The name of a run fits its processes only if they all have one source. Those of a command may be in other parts too.
	if len(r.Parts) == 0 && !slices.ContainsFunc(services, func(v *service) bool { return v.name != services[0].name }) {
		for _, v := range services {
			v.name = cmp.Or(run.Name, v.name)
		}
	}
	return services
}

// newService returns a service with no entries yet, given the first entry of its process.
func (sys *system) newService(run *Run, r *recordfile.Record, first *entry) *service {
	v := &service{system: sys, run: run, record: r, process: first.Process, name: programName(r, first), ports: make(map[uint64]bool)}
	v.index = sync.OnceValue(func() *index {
		ix := newIndex(r.OfProcess(v.process))
		ix.service = v
		return ix
	})
	v.outgoing = sync.OnceValue(v.listOutgoing)
	v.writes = sync.OnceValue(func() []write { return listWrites(v.queries) })
	v.databases = sync.OnceValue(v.listDatabases)
	return v
}

// programName names a process after the folder of its main package. A reloader may give every binary the same name.
func programName(r *recordfile.Record, first *entry) string {
	table := r.Program(first).Table
	if tested := table.Tested(); tested != "" {
		return path.Base(tested) + " (tests)"
	}
	for _, p := range table.Packages() {
		if p.Path == "main" && p.Dir != "" {
			return filepath.Base(p.Dir)
		}
	}
	binary, _, _ := strings.Cut(first.Text, "\x00")
	return strings.TrimSuffix(filepath.Base(binary), ".exe")
}

func (v *service) isTest() bool { return v.record.Program(v.entries[0]).Table.Tested() != "" }

// otherRun returns the value of [Pause.Run] for a line of v.
func (v *service) otherRun() *Run {
	if v.run == v.system.files[0].run {
		return nil
	}
	return v.run
}

// isRelatedTo reports whether two services are known to belong together.
func (v *service) isRelatedTo(other *service) bool {
	return v.run == other.run || v.run.Related && other.run.Related
}
