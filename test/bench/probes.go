package main

import (
	"math"
	"time"
)

var libraries = []string{"go/...", "text/...", "html/...", "encoding/json", "github.com/mikefarah/yq/...", "go.yaml.in/..."}

func (b *bench) plainWork() string { return b.build("work", "./work", "go", "build") }

func (b *bench) probedWork() string { return b.build("work-probed", "./work", scoped(libraries...)...) }

// queries returns the arguments of a search for a literal, of one with -i, and of one with -E.
func queries(literal, pattern string) [][]string {
	return [][]string{{"-e", literal}, {"-i", "-e", literal}, {"-E", "-e", pattern}}
}

// probes compares workloads with their libraries in scope to plain ones.
func (b *bench) probes() {
	subjects := []*subject{b.start(nil, b.plainWork()), b.start(nil, b.probedWork())}
	for _, query := range queries(*literal, *pattern) {
		subjects = append(subjects, b.trace(query, b.probedWork()))
	}
	if !*noCaddy {
		b.plainCaddy()
		b.probedCaddy()
	}

	heading("Workload", "Plain", "Idle", "Literal", "-i", "-E")
	var all [][]float64
	report := func(name string, plain time.Duration, ratios []float64) {
		row(name, plain, ratios[1], ratios[2], ratios[3], ratios[4])
		all = append(all, ratios)
	}
	for _, w := range []struct {
		name string
		size int
	}{{"go/printer", 5}, {"html/template", 10}, {"encoding/json", 15}, {"yq", 3}} {
		var measures []func() time.Duration
		for _, s := range subjects {
			measures = append(measures, func() time.Duration { return s.ask(w.name, w.size) })
		}
		medians, ratios := compare(*rounds, measures...)
		report(w.name, medians[0], ratios)
	}
	for _, s := range subjects {
		s.stopClean()
	}
	if !*noCaddy {
		medians, ratios := b.caddyProbes()
		report("Caddy", medians[0], ratios)
	}
	mean := func(column int) float64 {
		product := 1.0
		for _, ratios := range all {
			product *= ratios[column]
		}
		return math.Pow(product, 1/float64(len(all)))
	}
	row("Geometric mean", "", mean(1), mean(2), mean(3), mean(4))
}

// scale gives loops over a long text ten times the input.
func (b *bench) scale() {
	const small, large = 1 << 20, 10 << 20
	subjects := []*subject{b.start(nil, b.plainWork())}
	for _, query := range queries("sloe-42", `\bsloe-\d{2,}$`) {
		subjects = append(subjects, b.trace(query, b.probedWork()))
	}
	heading("Loop, 10 MB / 1 MB", "Plain", "Literal", "-i", "-E", "Plain, 10 MB", "Literal, 10 MB")
	for _, loop := range []string{"index", "cut", "cut-bytes", "read", "grow", "found"} {
		cells, times := []any{loop}, []any{}
		for _, s := range subjects {
			medians, ratios := compare(3, func() time.Duration { return s.ask(loop, small) }, func() time.Duration { return s.ask(loop, large) })
			cells, times = append(cells, ratios[1]), append(times, medians[1])
		}
		row(append(cells, times[:2]...)...)
	}
	for _, s := range subjects {
		s.stop()
	}
}
