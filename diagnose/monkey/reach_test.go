package monkey_test

import (
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/rtsearch/rtsearch/diagnose/monkey"
)

var exploreOnly = []monkey.Inducer{monkey.None}

func TestNoHandlerReachedIsAnError(t *testing.T) {
	for layout, want := range map[string]string{
		"bare":    "answered only with 404; monkeys learn routes only from",
		"mounted": "answered only with 404; monkeys learn routes only from",
		"locked":  "answered only with 401; a --guide can give the login",
	} {
		_, err := monkey.Run(t.Context(), in("unrouted", monkey.Config{Args: []string{layout}, Inducers: exploreOnly}))
		if err == nil || !strings.HasPrefix(err.Error(), "no handler was reached") || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: got %v, want %q", layout, err, want)
		}
	}
	// The advice works.
	run(t, in("unrouted", monkey.Config{Args: []string{"bare"}, Inducers: exploreOnly, Guide: monkey.Guide{Start: []string{"/items"}}}))
}

func TestServerWithNoHandlerReachedIsNamed(t *testing.T) {
	if report := run(t, in("idioms", monkey.Config{Inducers: exploreOnly})); !slices.Equal(report.Unreached, []string{":9090"}) {
		t.Errorf("got %q", report.Unreached)
	}
}

func TestNoFaultTriedIsAnError(t *testing.T) {
	config := in("pure", monkey.Config{})
	config.Options.Test = true
	if _, err := monkey.Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), "no fault was tried: the tests that pass lead to no call") {
		t.Errorf("got %v", err)
	}
}

func TestCopiesOfARouterCountOnce(t *testing.T) {
	report := run(t, in("twice", monkey.Config{Inducers: exploreOnly}))
	if reached, _ := report.Reached(); reached != 2 || len(report.Routes) != 2 {
		t.Error(encode(report))
	}
}

func TestHangingTestIsNamed(t *testing.T) {
	config := in("stuck", monkey.Config{Budget: 16 * time.Second})
	config.Options.Test = true
	if _, err := monkey.Run(t.Context(), config); err == nil || !strings.Contains(err.Error(), "TestHangs of example.com/subjects/stuck has not ended within 4s") {
		t.Errorf("got %v", err)
	}
}
