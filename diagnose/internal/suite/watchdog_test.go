package suite

import (
	"testing"
	"time"
)

func TestWatchdogTellsHangsFromSlowWork(t *testing.T) {
	const limit, never = 30 * time.Second, time.Hour
	for name, c := range map[string]struct {
		eachSecond func(*activity) // what the tests do in each second
		want       time.Duration   // when they count as hung
	}{
		"blocked":             {func(*activity) {}, limit},
		"polling":             {func(a *activity) { a.cpu += 10 * time.Millisecond }, limit},
		"in a long sleep":     {func(a *activity) { a.sleep = 2 * time.Minute }, 2*time.Minute + limit},
		"spinning on 8 cores": {func(a *activity) { a.cpu += 8 * time.Second }, 2 * limit},
		"on a loaded machine": {func(a *activity) { a.cpu += 250 * time.Millisecond }, 8 * limit},
		"logging":             {func(a *activity) { a.output++ }, 2 * limit},
		"hardly working":      {func(a *activity) { a.cpu += 60 * time.Millisecond }, longestStall},
		"making progress":     {func(a *activity) { a.progress++ }, never},
	} {
		w := watchdog{limit: limit}
		now := activity{at: time.Unix(1, 0)}
		var waited time.Duration
		for ; waited < never && !w.hangs(now); waited += time.Second {
			now.at = now.at.Add(time.Second)
			c.eachSecond(&now)
		}
		if waited < c.want || waited > c.want+time.Second {
			t.Errorf("%s: they hang after %v, want %v", name, waited, c.want)
		}
	}
}
