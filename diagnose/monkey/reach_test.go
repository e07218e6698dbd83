package monkey

import (
	"strings"
	"testing"
)

// testdata/unrouted has a router of its own, whose only path is /items. Its argument says what is in front of that.
func TestReachingNoHandlerIsAnError(t *testing.T) {
	for layout, advice := range map[string]string{
		"bare":    "answered only with 404; monkeys learn routes only from",
		"mounted": "answered only with 404; monkeys learn routes only from",
		"locked":  "answered only with 401; a --guide can give the login",
	} {
		t.Run(layout, func(t *testing.T) {
			config := subject(t, "unrouted", layout)
			config.Inducers = exploreOnly
			_, err := run(t, config)
			if err == nil || !strings.HasPrefix(err.Error(), "no handler was reached") {
				t.Fatalf("got the error %v, want one that says that no handler was reached", err)
			}
			checkError(t, err, advice)
		})
	}
}

func TestStartPathsReachAnUnknownRouter(t *testing.T) {
	config := subject(t, "unrouted", "bare")
	config.Inducers = exploreOnly
	config.Guide.Start = []string{"/items"}
	mustComplete(t, config)
}

func TestTryingNoFaultIsAnError(t *testing.T) {
	_, err := run(t, testsOf(t, "pure"))
	checkError(t, err, "no fault was tried: the tests that pass lead to no call")
}

func TestCopiesOfARouterCountOnce(t *testing.T) {
	config := subject(t, "twice")
	config.Inducers = exploreOnly
	report := mustComplete(t, config)
	if reached, _ := report.Reached(); reached != 2 || len(report.Routes) != 2 {
		t.Errorf("want two routes, both reached; got\n%s", storedForm(t, report))
	}
}
