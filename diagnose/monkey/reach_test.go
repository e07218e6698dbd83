package monkey

import (
	"slices"
	"strings"
	"testing"
	"time"
)

var exploreOnly = []Inducer{inducerNone}

func TestNoHandlerReachedIsAnError(t *testing.T) {
	for layout, want := range map[string]string{
		"bare":    "answered only with 404; monkeys learn routes only from",
		"mounted": "answered only with 404; monkeys learn routes only from",
		"locked":  "answered only with 401; a --guide can give the login",
	} {
		_, err := Run(t.Context(), in("unrouted", Config{Args: []string{layout}, Inducers: exploreOnly}))
		if err == nil || !strings.HasPrefix(err.Error(), "no handler was reached") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", layout, err, want)
		}
	}
	// The advice works.
	run(t, in("unrouted", Config{Args: []string{"bare"}, Inducers: exploreOnly, Guide: Guide{Start: []string{"/items"}}}))
}

func TestServerWithNoHandlerReachedIsNamed(t *testing.T) {
	if report := run(t, in("idioms", Config{Inducers: exploreOnly})); !slices.Equal(report.UnreachedServers, []string{":9090"}) {
		t.Errorf("got %q", report.UnreachedServers)
	}
}

func TestNoFaultTriedIsAnError(t *testing.T) {
	config := in("pure", Config{})
	config.Options.Test = true
	if _, err := Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), "no fault was tried: the tests that pass lead to no call") {
		t.Errorf("got %v", err)
	}
}

func TestCopiesOfARouterCountOnce(t *testing.T) {
	report := run(t, in("twice", Config{Inducers: exploreOnly}))
	if reached, _ := report.Reached(); reached != 2 || len(report.Routes) != 2 {
		t.Error(encode(report))
	}
}

func TestHangingTestIsNamed(t *testing.T) {
	config := in("stuck", Config{Budget: 16 * time.Second})
	config.Options.Test = true
	if _, err := Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), "TestHangs of example.com/subjects/stuck has not ended within 4s") {
		t.Errorf("got %v", err)
	}
}
