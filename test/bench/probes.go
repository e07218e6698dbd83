package main

import (
	"math"
	"time"
)

// plainWork returns the path of subjects/work, built with no probes.
func (b *bench) plainWork() string { return b.buildOnce("work", "./work", "go", "build") }

// probedWork returns the path of subjects/work, built with probes in the libraries that its workloads use.
func (b *bench) probedWork() string {
	builder := probedBuilder("go/...", "text/...", "html/...", "encoding/json", "github.com/mikefarah/yq/...", "go.yaml.in/...")
	return b.buildOnce("work-probed", "./work", builder...)
}

// libraryWorkloads lists the workloads of subjects/work that use real libraries.
var libraryWorkloads = []struct {
	name        string
	repetitions int
}{{"go/printer", 5}, {"html/template", 10}, {"encoding/json", 15}, {"yq", 3}}

// queryVariants returns the arguments for four searches: for a literal as it is shown, for its
// bytes, for the literal as it is shown with -i, and for a pattern.
func queryVariants(literal, pattern string) [][]string {
	return [][]string{{"-e", literal}, {"-F", "-e", literal}, {"-i", "-e", literal}, {"-E", "-e", pattern}}
}

// probes measures how much probes slow down workloads in which nothing matches. Each workload
// runs in six variants: plain, probed with no search, and probed with each of queryVariants.
func (b *bench) probes() {
	variants := []*subject{b.start(b.plainWork()), b.start(b.probedWork())}
	for _, query := range queryVariants(*absentText, *absentPattern) {
		variants = append(variants, b.startTrace(query, b.probedWork()))
	}
	if !*noCaddy {
		// Build now, so that the messages of the builds do not break up the table.
		b.plainCaddy()
		b.probedCaddy()
	}

	printHeader("Workload", "Plain", "Idle", "Literal", "-F", "-i", "-E")
	var allRatios [][]float64 // by workload, and then by variant
	report := func(name string, plain time.Duration, ratios []float64) {
		printRow(name, plain, ratios[1], ratios[2], ratios[3], ratios[4], ratios[5])
		allRatios = append(allRatios, ratios)
	}
	for _, workload := range libraryWorkloads {
		var measurements []measurement
		for _, s := range variants {
			measurements = append(measurements, func() time.Duration { return s.ask(workload.name, workload.repetitions) })
		}
		medians, ratios := compare(*rounds, measurements...)
		report(workload.name, medians[0], ratios)
	}
	for _, s := range variants {
		s.stopExpectingNoMatch()
	}
	if !*noCaddy {
		medians, ratios := b.compareCaddyVariants()
		report("Caddy", medians[0], ratios)
	}
	geometricMean := func(variant int) float64 {
		product := 1.0
		for _, ratios := range allRatios {
			product *= ratios[variant]
		}
		return math.Pow(product, 1/float64(len(allRatios)))
	}
	printRow("Geometric mean", "", geometricMean(1), geometricMean(2), geometricMean(3), geometricMean(4), geometricMean(5))
}

// compareCaddyVariants compares the six variants of Caddy under load.
func (b *bench) compareCaddyVariants() (medians []time.Duration, ratios []float64) {
	var servers []*caddyServer
	for _, binary := range []string{b.plainCaddy(), b.probedCaddy()} {
		start := func(args ...string) *subject { return b.start(binary, args...) }
		servers = append(servers, b.startCaddy(start))
	}
	for _, query := range queryVariants(*absentText, *absentPattern) {
		start := func(args ...string) *subject { return b.startTrace(query, b.probedCaddy(), args...) }
		servers = append(servers, b.startCaddy(start))
	}
	return compareCaddyServers(servers...)
}

// compareCaddyServers compares servers under load, and then stops them. It measures their
// processor time, because the elapsed time would include the work of the clients.
func compareCaddyServers(servers ...*caddyServer) (medians []time.Duration, ratios []float64) {
	var measurements []measurement
	for _, s := range servers {
		defer s.stopExpectingNoMatch()
		measurements = append(measurements, func() time.Duration {
			before := s.ask()
			s.sendLoad()
			return s.ask() - before
		})
	}
	return compare(*rounds, measurements...)
}
