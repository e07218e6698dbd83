package sandbox

import (
	"time"

	"github.com/rtsearch/rtsearch/diagnose/internal/child"
)

// NewDeadline limits the time of a program in the box. The time that the box spends on copying files for it does not count.
func (b *Box) NewDeadline(limit time.Duration) *child.Deadline {
	return child.NewDeadline(limit, b.copyTime)
}

// copyTime waits for a copy that is under way.
func (b *Box) copyTime() (total time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range b.trees() {
		total += t.copyTime
	}
	return total
}
