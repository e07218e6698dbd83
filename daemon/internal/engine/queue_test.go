package engine

import (
	"errors"
	"slices"
	"testing"
	"testing/synctest"
)

func TestQueueInterruptsTheOwnerAndKeepsOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newOperationQueue()
		untilNextOperation := q.drain()
		if untilNextOperation.Err() != nil {
			t.Error("the owner is interrupted with no operation waiting")
		}
		var performed []int
		for i := range 3 {
			go func() {
				want := errors.New("this operation's own error")
				got := q.do(func() error {
					performed = append(performed, i)
					return want
				})
				if !errors.Is(got, want) {
					t.Errorf("operation %d gives %v", i, got)
				}
			}()
			synctest.Wait()
		}
		if untilNextOperation.Err() == nil {
			t.Error("the owner is not interrupted")
		}
		q.drain()
		synctest.Wait()
		if !slices.Equal(performed, []int{0, 1, 2}) {
			t.Errorf("the operations were performed in the order %v", performed)
		}
	})
}

func TestClosedQueueFailsWaitingAndLaterOperations(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		q := newOperationQueue()
		succeed := func() error { return nil }
		waiting := make(chan error)
		go func() { waiting <- q.do(succeed) }()
		synctest.Wait()
		q.close()
		if err := <-waiting; !errors.Is(err, ErrEnded) {
			t.Errorf("a waiting operation gives %v", err)
		}
		if err := q.do(succeed); !errors.Is(err, ErrEnded) {
			t.Errorf("a later operation gives %v", err)
		}
	})
}
