// Code out of scope may write to any bytes, so a mark follows each call of it.
package p

import (
	"io"
	"strconv"

	"example.com/inscope"
	"example.com/lib"
)

func use(bool, []byte) {}

func calls(d *lib.Decoder, b []byte) ([]byte, error) {
	d.Next()
	use(d.Next(), b)
	defer d.Next()
	for d.Next(); ; {
		inscope.Fill(b)
		return d.Token()
	}
}

func destinations(r io.Reader, b []byte) {
	r.Read(b)
	b = strconv.AppendInt(b, 1, 10)
}

func waits(c chan int) {
	<-c
	for range c {
	}
}

// Exported can be called from out of scope.
func Exported(b []byte) int { return len(b) }
