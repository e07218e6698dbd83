package answer

// This file follows the stretches of a scene into the services that have sent their words. In such a service, the
// message is the hit of a scene of its own, which is explained as any other is, and so may lead to a further service.

import (
	"cmp"
	"slices"
	"time"

	"github.com/rtsearch/rtsearch/agent/record"
)

// A crossing is the explanation of a stretch in the service that has sent its words.
type crossing struct {
	hop       Hop
	scene     *scene // its target is the stretch
	stretches []stretch
	tallies   []*tally // not empty
}

// maxHops is through how many services one stretch is followed.
const maxHops = 8

// follow gives a crossing to each of the stretches whose words another service has sent. It may split them for that.
func (s *scene) follow(stretches []stretch) []stretch {
	if s.service == nil || s.moment == nil || s.depth == maxHops {
		return stretches
	}
	// The number of look-ups is limited, so the stretches with the most words go first.
	slices.SortStableFunc(stretches, func(a, b stretch) int { return cmp.Compare(b.weight, a.weight) })
	var followed []stretch
	for _, st := range stretches {
		a, ok := s.arrivalOf(st)
		var c *crossing
		if ok {
			c = s.cross(&a)
		}
		if c == nil {
			followed = append(followed, st)
			continue
		}
		s.crossings = append(s.crossings, c)
		sent := s.partOf(st, a.from, a.to)
		sent.crossing = c
		followed = append(followed, s.partOf(st, st.from, a.from), sent, s.partOf(st, a.to, st.to))
	}
	s.maskedText = nil // the senders have secrets too
	slices.SortFunc(followed, func(a, b stretch) int { return cmp.Compare(a.from, b.from) })
	return slices.DeleteFunc(followed, func(st stretch) bool { return st.from == st.to })
}

// partOf returns the part of a stretch between two positions.
func (s *scene) partOf(st stretch, from, to int) stretch {
	st.from, st.to, st.weight = from, to, s.weight(from, to)
	return st
}

// cross explains an arrival in the service that has sent it. It returns nil if no sender is known, or no line of it.
func (s *scene) cross(a *arrival) *crossing {
	receiver := s.service
	if receiver.system.lookupsLeft == 0 {
		return nil
	}
	receiver.system.lookupsLeft--
	findDeparture := receiver.sentBy
	if a.entry.Kind == record.Row {
		findDeparture = receiver.storedBy
	}
	d := findDeparture(a)
	if d == nil {
		return nil
	}

	senderScene := s.sceneOfDeparture(a, d)
	if senderScene.to-senderScene.from != a.len() { // the two scenes fold the words differently
		return nil
	}
	senderScene.divide(senderScene.collectClaims())
	c := &crossing{scene: senderScene, stretches: senderScene.follow(senderScene.stretches())}
	c.tallies = senderScene.tally(c.stretches)
	// The way through a service's own database is of interest only as a part of a way from elsewhere.
	if len(c.tallies) == 0 || d.sender == receiver && len(senderScene.crossings) == 0 {
		return nil
	}
	c.hop = Hop{From: senderScene.hopEnd(d.moment()), To: s.hopEnd(a.entry), Via: d.via, Uncertain: d.uncertain}
	for _, t := range c.tallies {
		t.scene = cmp.Or(t.scene, senderScene)
		t.isThin = t.isThin || d.uncertain
	}
	return c
}

// sceneOfDeparture returns the scene in which a sender shows the message of an arrival. It has no claims yet.
func (s *scene) sceneOfDeparture(a *arrival, d *departure) *scene {
	message := streamAt(d.moment(), a.passage.raw)
	message.views = a.passage.views
	h := &hit{passage: message, text: a.text, from: a.at, to: a.end(), quality: 1, near: s.hit.near}
	if s.hit.edits != nil {
		h.edits = []edit{} // the user has not pasted these very words, so they may be secret
	}
	senderScene := d.sender.index().newScene(h)
	senderScene.depth = s.depth + 1
	const maxStacks = 64
	for _, e := range d.entries[max(0, len(d.entries)-maxStacks):] {
		senderScene.addCallers(e)
	}
	return senderScene
}

// hopEnd describes the entry at which the service of ix has sent or received a message.
func (ix *index) hopEnd(e *entry) HopEnd {
	end := HopEnd{Service: ix.service.name, Time: time.Unix(0, e.Time)}
	if stack, outside := ix.callerStack(e); !outside {
		end.File, end.Line = stack[0].File, stack[0].Line
	}
	return end
}

// allCrossings returns the crossings of s and of the scenes that those lead to, each after those that have led to it.
func (s *scene) allCrossings() (all []*crossing) {
	for _, c := range s.crossings {
		all = append(append(all, c.scene.allCrossings()...), c)
	}
	return all
}

// hops returns the value of [Answer.Hops]. Of the rows or messages that have gone the same way, the one with the most words stands for all.
func (s *scene) hops() (hops []Hop) {
	for _, c := range s.allCrossings() {
		isSameWay := func(h Hop) bool {
			return h.From.Service == c.hop.From.Service && h.To.Service == c.hop.To.Service && h.Via == c.hop.Via
		}
		if !slices.ContainsFunc(hops, isSameWay) {
			hops = append(hops, c.hop)
		}
	}
	slices.SortStableFunc(hops, func(a, b Hop) int { return a.To.Time.Compare(b.To.Time) })
	return hops
}

// serviceName returns the value of [Answer.Service] for a line of one of the scenes that s leads to.
func (s *scene) serviceName(of *scene) string {
	if len(s.crossings) == 0 {
		return ""
	}
	return cmp.Or(of, s).service.name
}

// flatten replaces each stretch that has a crossing with the stretches of its sender, at the positions of the receiver.
func flatten(stretches []stretch) (flat []stretch) {
	for _, st := range stretches {
		if st.crossing == nil {
			flat = append(flat, st)
			continue
		}
		senderScene := st.crossing.scene
		for _, sent := range flatten(st.crossing.stretches) {
			sent.from += st.from - senderScene.from
			sent.to += st.from - senderScene.from
			sent.source.scene = cmp.Or(sent.source.scene, senderScene)
			flat = append(flat, sent)
		}
	}
	return flat
}
