// The program has a variable of each kind. A comment "want" gives the text of the variable on its line.
package main

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"net"
	"os"
	"strconv"
	"strings"
	"time"
	"unsafe"
)

type (
	node struct {
		name string
		next *node
	}
	page struct {
		title strings.Builder
		body  *bytes.Buffer
		raw   json.RawMessage
		wait  time.Duration
	}
	point   struct{ x, y int }
	color   uint8
	date    time.Time
	nested  []nested
	refusal struct{ cause error }
)

const red color = 1

func (r *refusal) Error() string { panic("no method may be called") }

func main() {
	var builder strings.Builder // want strings.Builder("one\x1b[0m\n")
	builder.WriteString("one\x1b[0m\n")
	buffer := bytes.NewBufferString("read unread") // want *bytes.Buffer("unread")
	buffer.Next(5)
	packet := bytes.NewBuffer([]byte{0, 255}) // want *bytes.Buffer [0, 255]
	text := []byte("größe")                   // want []byte("größe")
	binary := []byte{1, 2, 0xff}              // want []byte len: 3, cap: 3, [1, 2, 255]
	small := []byte{7, 8, 9}                  // want []byte len: 3, cap: 3, [7, 8, 9]
	padded := [16]byte{'h', 'e', 'a', 'd'}    // want [16]byte("head" + 12 zeros)
	ip := net.IP{52, 84, 100, 33}             // want net.IP len: 4, cap: 4, [52, 84, 100, 33]
	colors := []color{red, 66}                // want []main.color len: 2, cap: 2, [red (1), 66]
	invalid := "a\xffb"                       // want "a\xffb"
	long := strings.Repeat("€", 2000)

	doc := page{body: buffer, raw: []byte("[1]"), wait: 90 * time.Second} // want main.page {title: strings.Builder("Tea"), body: *bytes.Buffer("unread"), raw: json.RawMessage("[1]"), wait: 1m30s}
	doc.title.WriteString("Tea")

	var decoded map[string]any // want map[string]any {"a": [1000000, "two", {"b": {"c": [true, nil]}}], "z": 0.5}
	_ = json.Unmarshal([]byte(`{"z": 0.5, "a": [1e6, "two", {"b": {"c": [true, null]}}]}`), &decoded)
	mixed := []any{int8(1), point{1, 2}, &point{3, 4}, (*point)(nil), text, time.Second} // want []any len: 6, cap: 6, [int8(1), main.point {x: 1, y: 2}, *main.point {x: 3, y: 4}, *main.point nil, []byte("größe"), time.Duration(1s)]
	byNumber := map[int]string{10: "ten", 9: "nine", -1: ""}                             // want map[int]string {-1: "", 9: "nine", 10: "ten"}
	byPoint := map[point]*string{{2, 1}: &invalid, {1, 2}: nil}                          // want map[main.point]*string {{x: 1, y: 2}: nil, {x: 2, y: 1}: *"a\xffb"}
	many := make(map[int]int)
	for i := range 300 {
		many[i] = i
	}

	_, missing := os.Open("/no/such/file")              // want *fs.PathError("open /no/such/file: no such file or directory")
	_, syntax := strconv.Atoi("x")                      // want *strconv.NumError("strconv.Atoi: parsing \"x\": invalid syntax")
	wrapped := fmt.Errorf("load: %w", os.ErrClosed)     // want *fmt.wrapError("load: file already closed")
	joined := errors.Join(errors.New("first"), wrapped) // want *errors.joinError("first\nload: file already closed")
	var custom error = &refusal{errors.New("late")}     // want *main.refusal {cause: *errors.errorString("late")}
	var noError error                                   // want error nil

	zoned := time.Date(2024, 2, 29, 23, 59, 1, 5e8, time.FixedZone("", -90*60)) // want time.Time(2024-02-29T23:59:01.5-01:30)
	var zero date                                                               // want main.date(0001-01-01T00:00:00Z)
	now := time.Now()
	nowText := now.Format(time.RFC3339Nano)

	numbers := []any{uint64(math.MaxUint64), float32(0.1), math.NaN(), math.Inf(-1), complex(1, math.Inf(1))} // want []any len: 5, cap: 5, [uint64(18446744073709551615), float32(0.1), NaN, -Inf, complex128((1+Infi))]
	var noSlice []int                                                                                         // want []int nil
	var noMap map[string]int                                                                                  // want map[string]int nil
	empty := []int{}                                                                                          // want []int len: 0, cap: 0, []
	wild := (*point)(unsafe.Add(nil, 1<<46))
	queue := make(chan string, 2) // want chan string 2/2 closed ["b", "c"]
	queue <- "a"
	queue <- "b"
	<-queue
	queue <- "c"
	close(queue)
	callback := func() int { return len(invalid) } // want main.main.func1

	ring := &node{name: "a"} // want *main.node {name: "a", next: *{name: "b", next: *main.node (cycle)}}
	ring.next = &node{"b", ring}
	selfMap := map[string]any{} // want map[string]any {"self": map[string]any (cycle)}
	selfMap["self"] = selfMap
	selfSlice := make(nested, 1) // want main.nested len: 1, cap: 1, [main.nested (cycle)]
	selfSlice[0] = selfSlice

	type point struct{ label string }
	inner := []point{{"local"}} // want []main.point len: 1, cap: 1, [{label: "local"}]

	stop(inner, &builder, buffer, packet, text, binary, small, padded, ip, colors, invalid, long, &doc, decoded, mixed,
		byNumber, byPoint, many, missing, syntax, wrapped, joined, custom, noError, zoned, zero, now, nowText, numbers,
		noSlice, noMap, empty, wild, queue, callback, ring, selfMap, selfSlice)
}

func stop[T any](generic []T, _ ...any) {
	fmt.Fprint(os.Stderr, "plum", len(generic))
}
