package monkey

import (
	"testing"
	"testing/synctest"

	"github.com/rtsearch/rtsearch/internal/permit"
)

func TestCrashIsNotLostWhileAnotherOfItsBucketIsJudged(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFindings()
		refused := &Crash{ID: "same", refusalHistory: refusalHistory{lastRequest: []permit.Refusal{{Kind: permit.Write, Flag: "--allow-write=/data"}}}}
		own := &Crash{ID: "same"}
		f.claim(refused)
		go func() {
			if f.claim(own) {
				f.keep(own)
			}
		}()
		synctest.Wait()
		f.drop(refused)
		synctest.Wait()
		if b := f.buckets["same"]; b == nil || b.crash != own || b.count != 1 {
			t.Errorf("the bucket is %+v", b)
		}
	})
}
