package reuse

import (
	"os"
	"strconv"
	"testing"
)

func expect(t *testing.T, ok bool) {
	if !ok {
		t.Fail()
	}
}

func TestAdult(t *testing.T) { expect(t, Adult(18)) }
func TestSmall(t *testing.T) { expect(t, Small(1)) }

func TestElsewhere(t *testing.T) {
	os.Stat("flag")
	os.Getenv("REUSE")
	t.Chdir("../configured")
	os.ReadFile("name.sql")
}

func TestQuota(t *testing.T) {
	text, _ := os.ReadFile("ten.txt")
	n, _ := strconv.Atoi(string(text))
	expect(t, Quota(n) == "fine")
}
