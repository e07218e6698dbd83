package main

import "testing"

func TestClassify(t *testing.T) {
	defer fill().Close()
	for n := range 300 {
		t.Run("", func(t *testing.T) {
			if classify(2*n) != n {
				t.Fail()
			}
		})
	}
}
