package price

import "testing"

func TestCents(t *testing.T) {
	if Cents("1.50") != "50" || Cents("1") != "00" {
		t.Fail()
	}
}

func FuzzParse(f *testing.F) { f.Fuzz(func(_ *testing.T, price string) { Cents(price) }) }
