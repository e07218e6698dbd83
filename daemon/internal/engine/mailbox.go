package engine

import (
	"context"
	"sync"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// ErrEnded is the error of an operation that comes too late.
var ErrEnded = api.Errorf(api.CodeState, "the daemon has ended")

// A mailbox carries operations to the goroutine that owns the program.
type mailbox struct {
	mu     sync.Mutex
	queue  []letter
	ring   context.CancelFunc
	closed bool

	abandoned chan struct{} // closed if the owner is no longer expected to answer
}

type letter struct {
	operation func() error
	answer    chan error
}

// do waits until the owner has run an operation.
func (m *mailbox) do(operation func() error) error {
	l := letter{operation, make(chan error, 1)}
	m.mu.Lock()
	if m.closed {
		l.answer <- ErrEnded
	} else {
		m.queue = append(m.queue, l)
	}
	if m.ring != nil {
		m.ring()
	}
	m.mu.Unlock()
	select {
	case err := <-l.answer:
		return err
	case <-m.abandoned:
		return ErrEnded
	}
}

// abandon fails each operation that has no answer yet, and all later ones.
func (m *mailbox) abandon() {
	m.close()
	close(m.abandoned)
}

// drain runs the operations that are waiting. It returns a context that is done
// when there are more.
func (m *mailbox) drain() context.Context {
	m.mu.Lock()
	queue := m.queue
	ctx, ring := context.WithCancel(context.Background())
	m.queue, m.ring = nil, ring
	m.mu.Unlock()
	for _, l := range queue {
		l.answer <- l.operation()
	}
	return ctx
}

func (m *mailbox) close() {
	m.mu.Lock()
	defer m.mu.Unlock()
	for _, l := range m.queue {
		l.answer <- ErrEnded
	}
	m.queue, m.closed = nil, true
}

// do runs an operation on the owning goroutine, with the program stopped.
func (e *Engine) do(operation func() error) error {
	return e.mail.do(func() error {
		e.checkAlive()
		if e.quit {
			return ErrEnded
		}
		return operation()
	})
}
