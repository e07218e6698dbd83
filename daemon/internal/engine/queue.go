package engine

import (
	"context"
	"sync"
)

// An operationQueue carries operations from any goroutine to the owner, which performs them in order.
type operationQueue struct {
	abandoned chan struct{} // closed when the owner is thought to be stuck

	mu        sync.Mutex // guards the fields below
	waiting   []queuedOperation
	interrupt context.CancelFunc // cancels the context that drain returned last
	closed    bool
}

type queuedOperation struct {
	perform func() error
	result  chan error // has room for the result, so the owner never waits
}

func newOperationQueue() *operationQueue {
	return &operationQueue{abandoned: make(chan struct{}), interrupt: func() {}}
}

// do queues an operation, and waits for its result. It returns [ErrEnded] if the queue is closed before
// the owner gets to the operation, or is abandoned before the operation returns.
func (q *operationQueue) do(perform func() error) error {
	operation := queuedOperation{perform: perform, result: make(chan error, 1)}
	q.mu.Lock()
	if q.closed {
		operation.result <- ErrEnded
	} else {
		q.waiting = append(q.waiting, operation)
	}
	q.interrupt()
	q.mu.Unlock()

	select {
	case err := <-operation.result:
		return err
	case <-q.abandoned:
		return ErrEnded
	}
}

// drain performs the operations that are waiting. It returns a context that is done as soon as
// another operation is queued. Only the owner may call it.
func (q *operationQueue) drain() context.Context {
	ctx, interrupt := context.WithCancel(context.Background())
	q.mu.Lock()
	operations := q.waiting
	q.waiting = nil
	q.interrupt = interrupt
	q.mu.Unlock()

	for _, operation := range operations {
		operation.result <- operation.perform()
	}
	return ctx
}

// close makes the operations that are waiting, and all later operations, fail with [ErrEnded].
func (q *operationQueue) close() {
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, operation := range q.waiting {
		operation.result <- ErrEnded
	}
	q.waiting = nil
	q.closed = true
}

// abandon is like close, but also fails the operations that the owner has taken and not finished.
// It must be called at most once.
func (q *operationQueue) abandon() {
	q.close()
	close(q.abandoned)
}
