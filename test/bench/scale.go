package main

import "time"

// scale runs the loops of subjects/work over 1 MB and 10 MB of text. A ratio far above ten
// means that a search takes more than linear time.
func (b *bench) scale() {
	const small, large = 1 << 20, 10 << 20
	variants := []*subject{b.start(b.plainWork())}
	// The loops' text is made to almost match these queries, so -text and -pattern do not apply.
	for _, query := range queryVariants("sloe-42", `\bsloe-\d{2,}$`) {
		variants = append(variants, b.startTrace(query, b.probedWork()))
	}
	printHeader("Loop, 10 MB / 1 MB", "Plain", "Literal", "-F", "-i", "-E", "Plain, 10 MB", "Literal, 10 MB")
	for _, loop := range []string{"index", "cut", "cut-bytes", "read", "grow", "found"} {
		cells := []any{loop}
		var largeTimes []time.Duration
		for _, s := range variants {
			medians, ratios := compare(3,
				func() time.Duration { return s.ask(loop, small) },
				func() time.Duration { return s.ask(loop, large) })
			cells = append(cells, ratios[1])
			largeTimes = append(largeTimes, medians[1])
		}
		printRow(append(cells, largeTimes[0], largeTimes[1])...)
	}
	for _, s := range variants {
		s.stop()
	}
}
