package main

import (
	"net/http/httptest"
	"testing"
)

func TestSize(t *testing.T) {
	reply := httptest.NewRecorder()
	size(reply, nil)
	if reply.Body.Len() == 0 {
		t.Error("there is no reply")
	}
}
