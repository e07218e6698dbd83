package monkey

import (
	"testing"
	"testing/synctest"

	"github.com/rtsearch/rtsearch/internal/permit"
)

func TestCrashIsNotLostWhenAnotherOfItsBucketIsDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		f := newFindings()
		refusal := permit.Refusal{Kind: permit.Write, Flag: "--allow-write=/data"}
		afterRefusal := &Crash{ID: "same", refusalHistory: refusalHistory{lastRequest: []permit.Refusal{refusal}}}
		realBug := &Crash{ID: "same"}
		f.claim(afterRefusal)
		go func() {
			claimed := f.claim(realBug)
			if claimed {
				f.keep(realBug)
			}
		}()
		synctest.Wait()
		f.drop(afterRefusal)
		synctest.Wait()
		if b := f.buckets["same"]; b == nil || b.crash != realBug || b.count != 1 {
			t.Errorf("got the bucket %+v, want just the real bug in it", b)
		}
	})
}

func TestBucketIsClaimedUntilItIsReproducedOrHasHadItsTries(t *testing.T) {
	const crashes = 10
	for reproduced, wantClaims := range map[bool]int{true: 1, false: maxClaims} {
		f := newFindings()
		claims := 0
		for range crashes {
			crash := &Crash{ID: "same"}
			claimed := f.claim(crash)
			if claimed {
				claims++
				crash.Reproduced = reproduced
				f.keep(crash)
			}
		}
		if count := f.buckets["same"].count; claims != wantClaims || count != crashes {
			t.Errorf("reproduced %t: got %d claims and a count of %d, want %d and %d", reproduced, claims, count, wantClaims, crashes)
		}
	}
}
