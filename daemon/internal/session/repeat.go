// This file has the filter api.Distinct, which passes over the repeats of a match within one call.
//
// Nothing in a frame tells one call from the next call that has the same place on the stack. So while the search
// remembers the matches of a call, it keeps a breakpoint on the entry of the call's function.

package session

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/go-delve/delve/pkg/proc"
	delve "github.com/go-delve/delve/service/api"

	"github.com/rtsearch/rtsearch/agent/rt"
	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/daemon/internal/remote"
)

// repeats holds what a search needs to recognise and to count repeats.
type repeats struct {
	calls          map[callID]*watchedCall
	breakpoints    map[uint64]*delve.Breakpoint // by address
	inspectorLines map[api.Line]bool            // a cache for inInspector

	fingerprints []uint64 // the fingerprints that the agent has, sorted
	agentCount   uint64   // the agent's count when it was last read

	count     int // how many repeats have been passed over since the last stop
	polled    int // count at the last poll
	announced int // count when Next last returned to make it known
}

func newRepeats() *repeats {
	return &repeats{
		calls:          make(map[callID]*watchedCall),
		breakpoints:    make(map[uint64]*delve.Breakpoint),
		inspectorLines: make(map[api.Line]bool),
	}
}

// A watchedCall is a call in which the search has stopped.
type watchedCall struct {
	reported     map[repeatKey]bool
	fingerprints []uint64 // of the repeats that have been seen in the call
	otherCalls   int      // how many calls of the same function have begun during this call
}

// maxOtherCalls limits how often recursion and other goroutines stop the program for the sake of one watched call.
// The call is then forgotten, so the search stops at its next repeat.
const maxOtherCalls = 200

// A repeatKey holds what a match and its repeats have in common, besides their call.
type repeatKey struct {
	place Place
	route uint64 // see enclosingCall
	value valueKey
}

// A valueKey stands for the value of a match. It is zero for a match with no value.
type valueKey struct {
	length int
	hash   uint64
}

// keyOfValue returns the key of the value that a hit has shown, and that m describes.
func keyOfValue(hit *remote.Hit, m *api.Match) valueKey {
	text := hit.Window
	if len(m.Value) == m.Length || text == "" { // The hit of a constant has no text.
		text = m.Value
	}
	return valueKey{length: m.Length, hash: rt.MixString(1, text)}
}

// identify returns the call and the key of a stop at a match.
func (s *Session) identify(target *proc.Target, stop *Stop) (callID, repeatKey, bool) {
	id, route, ok := s.enclosingCall(target, stop)
	return id, repeatKey{place: placeOf(stop.Match), route: route, value: stop.value}, ok
}

// watchLastStop remembers the match at which the program stands, if it stands at one, so that its repeats are
// passed over. With any filter but [api.Distinct], it forgets all matches instead.
func (s *Session) watchLastStop() {
	search, stop := s.search, s.lastStop
	if search.filter != api.Distinct {
		clear(search.repeats.calls)
	} else if stop.searchID == search.id && !stop.Past && !s.process.Ended() {
		target, unlock := s.process.Lock()
		id, key, ok := s.identify(target, stop)
		unlock()
		if ok {
			if search.repeats.calls[id] == nil {
				search.repeats.calls[id] = &watchedCall{reported: make(map[repeatKey]bool)}
			}
			search.repeats.calls[id].reported[key] = true
		}
	}
	stop.searchID = 0 // The program is about to move on.
}

// passOverRepeat reports whether a stop repeats a match that has been reported, and if so counts it.
func (s *Session) passOverRepeat(target *proc.Target, stop *Stop, hit *remote.Hit) bool {
	stop.searchID = s.search.id
	stop.value = keyOfValue(hit, stop.Match)
	r := s.search.repeats
	if len(r.calls) == 0 {
		return false
	}
	id, key, ok := s.identify(target, stop)
	call := r.calls[id]
	if !ok || call == nil || !call.reported[key] {
		return false
	}
	r.count++
	if hit.Fingerprint != 0 {
		call.fingerprints = append(call.fingerprints, hit.Fingerprint)
	}
	return true
}

// forgetEndedCalls forgets the watched calls that have ended, if a thread has entered their function again.
func (r *repeats) forgetEndedCalls(target *proc.Target) {
	for _, thread := range target.ThreadList() {
		at := activeBreakpoint(thread)
		if at == nil || !strings.HasPrefix(at.Logical.Name, repeatBreakpointPrefix) {
			continue
		}
		for id, call := range r.calls {
			if id.function != at.Addr {
				continue
			}
			call.otherCalls++
			if call.otherCalls > maxOtherCalls || !id.inProgress(target) {
				delete(r.calls, id)
			}
		}
	}
}

// repeatBreakpointPrefix starts the names of the breakpoints that this file sets.
const repeatBreakpointPrefix = ownBreakpointPrefix + "Repeat"

// armRepeats brings the breakpoints and the agent's fingerprints into line with the watched calls.
func (s *Session) armRepeats() error {
	r := s.search.repeats
	if s.process.Ended() || s.calledExec {
		return nil
	}
	wanted := make(map[uint64]bool)
	var fingerprints []uint64
	for id, call := range r.calls {
		if s.setRepeatBreakpoint(id.function) != nil {
			delete(r.calls, id) // The user has a breakpoint there. To stop too often is the lesser evil.
			continue
		}
		wanted[id.function] = true
		fingerprints = append(fingerprints, call.fingerprints...)
	}
	if len(fingerprints) > 0 {
		// The agent's count ends with the program's memory, so the last chance to read it is at an exit or an exec.
		for _, address := range s.exitAddresses() {
			wanted[address] = s.setRepeatBreakpoint(address) == nil
		}
	}
	for address, breakpoint := range r.breakpoints {
		if !wanted[address] {
			delete(r.breakpoints, address)
			if _, err := s.process.Debugger.ClearBreakpoint(breakpoint); err != nil {
				return err
			}
		}
	}
	slices.Sort(fingerprints)
	if slices.Equal(fingerprints, r.fingerprints) {
		return nil
	}
	s.countAgentRepeats()
	r.fingerprints = fingerprints
	return s.agent.SetRepeats(fingerprints)
}

// setRepeatBreakpoint sets a breakpoint at an address, unless it has done so already.
func (s *Session) setRepeatBreakpoint(address uint64) error {
	r := s.search.repeats
	if r.breakpoints[address] != nil {
		return nil
	}
	request := &delve.Breakpoint{Name: fmt.Sprintf("%s%x", repeatBreakpointPrefix, address), Addr: address}
	breakpoint, err := s.process.Debugger.CreateBreakpoint(request, "", nil, false)
	if err == nil {
		r.breakpoints[address] = breakpoint
	}
	return err
}

// exitAddresses returns the entries of the functions in which the process ends, or replaces its program.
func (s *Session) exitAddresses() (addresses []uint64) {
	target, unlock := s.process.Lock()
	defer unlock()
	functions := target.BinInfo().LookupFunc()
	for _, fn := range slices.Concat(functions["runtime.exit"], functions["syscall.Exec"]) {
		addresses = append(addresses, fn.Entry)
	}
	return addresses
}

// disarmRepeats forgets all matches, and removes what armRepeats has put into the program.
func (s *Session) disarmRepeats() error {
	s.lastStop.searchID = 0
	clear(s.search.repeats.calls)
	return s.armRepeats()
}

// countAgentRepeats adds the repeats that the agent has passed over since the last call.
func (s *Session) countAgentRepeats() {
	r := s.search.repeats
	if s.process.Ended() {
		return
	}
	total, err := s.agent.RepeatCount()
	if err != nil {
		return // The program is gone, which the next resume reports.
	}
	if len(r.fingerprints) > 0 {
		r.count += int(total - r.agentCount)
	}
	r.agentCount = total
}

// repeatPollInterval is how often a program that may be passing over repeats is stopped, to read their count.
const repeatPollInterval = 500 * time.Millisecond

// resumeSearch resumes the program as resume does, and keeps the count of repeats up to date.
// It sets announce if the program has run on with no stop, and has a count that clients should hear of.
func (s *Session) resumeSearch(ctx context.Context) (stop *Stop, announce bool, err error) {
	r := s.search.repeats
	if err := s.armRepeats(); err != nil {
		return nil, false, err
	}
	if len(r.fingerprints) == 0 && r.count == r.announced {
		stop, err = s.resume(ctx, delve.Continue)
		return stop, false, err
	}
	untilPoll, cancel := context.WithTimeout(ctx, repeatPollInterval)
	defer cancel()
	stop, err = s.resume(untilPoll, delve.Continue)
	s.countAgentRepeats()
	if stop != nil || err != nil || !errors.Is(untilPoll.Err(), context.DeadlineExceeded) {
		return stop, false, err
	}
	target, unlock := s.process.Lock()
	maps.DeleteFunc(r.calls, func(id callID, _ *watchedCall) bool { return !id.inProgress(target) })
	unlock()
	// A count that keeps growing is announced ever more rarely.
	announce = r.count != r.announced && (r.count == r.polled || r.count >= 2*r.announced)
	r.polled = r.count
	if announce {
		r.announced = r.count
	}
	return nil, announce, nil
}

// Repeats returns how many repeats the search has passed over since the last stop.
func (s *Session) Repeats() int {
	if s.search == nil {
		return 0
	}
	return s.search.repeats.count
}

// TakeRepeats is like [Session.Repeats], and starts the count again.
func (s *Session) TakeRepeats() int {
	count := s.Repeats()
	if count > 0 {
		r := s.search.repeats
		r.count, r.polled, r.announced = 0, 0, 0
	}
	return count
}
