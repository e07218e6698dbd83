// This program has many forms of writing to a buffer in place, and runs the form that its argument names.
// Each form writes records of one size into a buffer that is used again, and then reads the buffer.
// Only the last record has the text "sloe-42", and no probe can see that text on its way into the buffer.
// With no argument the program lists its forms.
package main

import (
	"bufio"
	"bytes"
	"compress/flate"
	"crypto/aes"
	"crypto/cipher"
	"crypto/subtle"
	"encoding/base64"
	"encoding/binary"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"image"
	"image/color"
	"io"
	"maps"
	"os"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"sync"
	"syscall"
	"unsafe"
)

const size, place, rounds = 4096, 777, 50

var written bool

// use is the read that has to match.
//
//go:noinline
func use(b []byte) {
	written = written || b[place] == 's' && b[place+4] == '-' && b[place+6] == '2'
}

// at returns a byte of a record.
func at(round, i int) byte {
	if i < place || i >= place+7 {
		return 'x'
	}
	return [...]byte{'s', 'l', 'o', 'e', '-', '4', '1' + byte(round/(rounds-1))}[i-place]
}

// masked returns a record in which each byte is changed by the mask.
func masked(round int, mask byte) []byte {
	b := make([]byte, size)
	for i := range b {
		b[i] = at(round, i) ^ mask
	}
	return b
}

func inHex(round int) string {
	var digits strings.Builder
	for i := range size {
		digits.WriteString(strconv.FormatInt(int64(at(round, i)), 16))
	}
	return digits.String()
}

// records returns a reader of the records of all rounds, in which the standard library makes each byte.
func records() io.Reader {
	var all strings.Builder
	for round := range rounds {
		all.WriteString(inHex(round))
	}
	return hex.NewDecoder(strings.NewReader(all.String()))
}

// each has write change a buffer in each round, and reads the buffer often enough
// for the agent to remember that the buffer has no match.
func each(b []byte, write func(round int)) {
	for round := range rounds {
		write(round)
		for range 4 {
			use(b)
		}
	}
}

func check[T any](v T, err error) T {
	if err != nil {
		panic(err)
	}
	return v
}

type record struct {
	ID   uint8
	Name [size]byte
}

type screen struct {
	cells []byte
	at    int
}

func (s *screen) next() int { s.at++; return s.at - 1 }

func set[T any](list []T, i int, v T) { list[i] = v }

func appendByte(b []byte, c byte) []byte { return append(b, c) }

func xorNothing(dst, x, y []byte) int { return 0 }

func putText(round int) { buf[place+6] = at(round, place+6) }

type sink struct{}

func (sink) Write(p []byte) (int, error) {
	for range 4 {
		use(p)
	}
	return len(p), nil
}

type letter byte

var (
	buf    = masked(0, 0)
	global [size]byte
)

// bytewise has write store each byte of the text.
func bytewise(write func(i int, c byte)) {
	each(buf, func(round int) {
		for i := place; i < place+7; i++ {
			write(i, at(round, i))
		}
	})
}

var forms = map[string]func(){
	"base64": func() {
		each(buf, func(round int) {
			text := "c2xvZS00MXh4" // "sloe-41xx"
			if round == rounds-1 {
				text = "c2xvZS00Mnh4"
			}
			check(base64.StdEncoding.Decode(buf, []byte(strings.Repeat("eHh4", place/3)+text)))
		})
	},
	"hex": func() { each(buf, func(round int) { check(hex.Decode(buf, []byte(inHex(round)))) }) },
	"xor": func() {
		each(buf, func(round int) { subtle.XORBytes(buf, masked(round, 1), bytes.Repeat([]byte{1}, size)) })
	},
	// These two do not use each, because its call of a parameter is marked, and would hide a missing mark.
	"library-in-field": func() {
		m := &struct{ xor func(dst, x, y []byte) int }{xorNothing}
		m.xor = subtle.XORBytes
		ones := bytes.Repeat([]byte{1}, size)
		for round := range rounds {
			m.xor(buf, masked(round, 1), ones)
			for range 4 {
				use(buf)
			}
		}
	},
	"own-in-field": func() {
		m := &struct{ put func(round int) }{putText}
		for round := range rounds {
			m.put(round)
			for range 4 {
				use(buf)
			}
		}
	},
	"cipher": func() {
		block := check(aes.NewCipher(make([]byte, 16)))
		secret := cipher.NewCTR(block, make([]byte, 16))
		plain := cipher.NewCTR(block, make([]byte, 16))
		each(buf, func(round int) {
			sealed := masked(round, 1)
			secret.XORKeyStream(sealed, sealed)
			subtle.XORBytes(sealed, sealed, bytes.Repeat([]byte{1}, size))
			plain.XORKeyStream(buf, sealed)
		})
	},
	"binary.Read": func() { r := records(); each(buf, func(int) { binary.Read(r, binary.BigEndian, buf) }) },
	"binary.Struct": func() {
		r, into := records(), new(struct{ Name [size]byte })
		each(into.Name[:], func(int) { binary.Read(r, binary.BigEndian, into) })
	},
	"binary.Put": func() {
		each(buf, func(round int) {
			binary.BigEndian.PutUint64(buf[place:], 0x736c6f652d343178+uint64(round/(rounds-1))<<8)
		})
	},
	"Buffer.ReadFrom": func() {
		var b bytes.Buffer
		r := records()
		for range rounds {
			b.Reset()
			b.ReadFrom(io.LimitReader(r, size))
			for range 4 {
				use(b.Bytes())
			}
		}
	},
	"kept-by-Buffer": func() {
		b, r := bytes.NewBuffer(make([]byte, 0, 2*size)), records()
		each(b.Bytes()[:size], func(int) {
			b.Reset()
			if _, err := io.CopyN(b, r, size); err != nil {
				panic(err)
			}
		})
	},
	"kept-by-bufio": func() {
		r := bufio.NewReaderSize(records(), size)
		each(check(r.Peek(size)), func(round int) {
			if round > 0 {
				r.Discard(size)
				r.Peek(size)
			}
		})
	},
	"image": func() {
		picture := &image.Gray{Pix: buf, Stride: size, Rect: image.Rect(0, 0, size, 1)}
		bytewise(func(i int, c byte) { picture.SetGray(i, 0, color.Gray{Y: c}) })
	},
	"json": func() {
		into := new(record)
		each(into.Name[:], func(round int) {
			numbers := make([]int, size)
			for i := range numbers {
				numbers[i] = int(at(round, i))
			}
			json.Unmarshal(check(json.Marshal(map[string][]int{"Name": numbers})), into)
		})
	},
	"flate": func() {
		from, to := io.Pipe()
		go func() {
			w := check(flate.NewWriter(hex.NewEncoder(to), flate.BestSpeed))
			io.Copy(w, records())
			w.Close()
			to.Close()
		}()
		r := flate.NewReader(hex.NewDecoder(from))
		each(buf, func(int) { check(io.ReadFull(r, buf)) })
	},
	"callback": func() {
		r := bufio.NewReaderSize(records(), size)
		var all sync.WaitGroup
		all.Go(func() { io.CopyBuffer(sink{}, fullReader(r), make([]byte, size)) })
		all.Wait()
	},
	"function-value": func() {
		decode := []func(dst, src []byte) (int, error){hex.Decode}
		each(buf, func(round int) { _, _ = decode[0](buf, []byte(inHex(round))) })
	},
	"nested-call": func() {
		r, into := records(), new(struct{ Name [size]byte })
		both := func(_ error, b []byte) { use(b) }
		name := into.Name[:]
		for range rounds {
			use(name)
			use(name)
			both(binary.Read(r, binary.BigEndian, into), name)
		}
	},
	"returned-call": func() {
		r := records()
		read := func(into any) (int, error) { return io.ReadFull(r, reflect.ValueOf(into).Bytes()[:]) }
		each(buf, func(int) { read(buf) })
	},
	"loop-header": func() {
		r := records()
		for err := binary.Read(r, binary.BigEndian, buf); err == nil; err = binary.Read(r, binary.BigEndian, buf) {
			use(buf)
			use(buf)
			use(buf)
		}
	},
	"deferred": func() {
		each(buf, func(round int) { defer subtle.XORBytes(buf, masked(round, 1), bytes.Repeat([]byte{1}, size)) })
	},
	"deferred-method": func() {
		each(buf, func(round int) {
			defer reflect.ValueOf(buf).Index(place + 6).SetUint(uint64(at(round, place+6)))
			for i := range 6 {
				buf[place+i] = at(round, place+i)
			}
			use(buf)
			use(buf)
		})
	},
	"scanned-byte": func() { bytewise(func(i int, c byte) { fmt.Sscan(strconv.Itoa(int(c)), &buf[i]) }) },
	"reflect": func() { bytewise(func(i int, c byte) { reflect.ValueOf(buf).Index(i).SetUint(uint64(c)) }) },
	"slices": func() {
		each(buf, func(round int) {
			for i := range 7 {
				buf[place+i] = at(round, place+6-i)
			}
			use(buf)
			use(buf)
			slices.Reverse(buf[place : place+7])
		})
	},
	"mapped-file": func() {
		file := check(os.CreateTemp("", ""))
		defer os.Remove(file.Name())
		file.Truncate(size)
		mapped := check(syscall.Mmap(int(file.Fd()), 0, size, syscall.PROT_READ, syscall.MAP_SHARED))
		each(mapped, func(round int) {
			for i := range 7 {
				file.WriteAt([]byte{at(round, place+i)}, int64(place+i))
			}
		})
	},
	"mapped-memory": func() {
		buf = check(syscall.Mmap(-1, 0, size, syscall.PROT_READ|syscall.PROT_WRITE, syscall.MAP_ANON|syscall.MAP_PRIVATE))
		bytewise(func(i int, c byte) { buf[i] = c })
	},

	"store":    func() { bytewise(func(i int, c byte) { buf[i] = c }) },
	"operator": func() { bytewise(func(i int, c byte) { buf[i] += c - buf[i] }) },
	"increment": func() {
		each(buf, func(round int) {
			if round == rounds-1 {
				buf[place+6]++
			}
		})
	},
	"swap":        func() { bytewise(func(i int, c byte) { buf[0] = c; buf[0], buf[i] = buf[i], buf[0] }) },
	"moved-index": func() { bytewise(func(i int, c byte) { buf[i], i = c, size }) },
	"pointer":     func() { bytewise(func(i int, c byte) { p := &buf[i]; *p = c }) },
	"generic":     func() { bytewise(func(i int, c byte) { set(buf, i, c) }) },
	"copy":        func() { bytewise(func(i int, c byte) { copy(buf[i:], []byte{c}) }) },
	"append":      func() { bytewise(func(i int, c byte) { row := buf[:i]; row = append(row, c) }) },
	"append-to":   func() { bytewise(func(i int, c byte) { row := append(buf[:i], string(rune(c))...); _ = row[0] }) },
	"appender":    func() { bytewise(func(i int, c byte) { appendByte(buf[:i], c) }) },
	"Append":      func() { bytewise(func(i int, c byte) { _ = fmt.Appendf(buf[:i], "%c", c)[0] }) },
	"post": func() {
		bytewise(func(i int, c byte) {
			for done := false; !done; buf[i] = c {
				done = true
			}
		})
	},
	"range": func() {
		bytewise(func(i int, c byte) {
			for _, buf[i] = range []byte{c} {
			}
		})
	},
	"receive": func() {
		queue := make(chan byte, 1)
		bytewise(func(i int, c byte) {
			queue <- c
			select {
			case buf[i] = <-queue:
			}
		})
	},
	"screen": func() {
		s := &screen{cells: buf}
		bytewise(func(i int, c byte) { s.at = i; s.cells[s.next()] = c })
	},
	"rows": func() {
		rows := slices.Collect(slices.Chunk(buf, 64))
		bytewise(func(i int, c byte) { rows[i/64][i%64] = c })
	},
	"named": func() {
		letters := unsafe.Slice((*letter)(&buf[0]), size)
		bytewise(func(i int, c byte) { letters[i] = letter(c) })
	},
	"array-pointer": func() { bytewise(func(i int, c byte) { *(*[1]byte)(buf[i:]) = [1]byte{c} }) },
	"unsafe": func() {
		bytewise(func(i int, c byte) { (*struct{ c int8 })(unsafe.Pointer(&buf[i])).c = int8(c) })
	},
	"global-array": func() { buf = global[:]; bytewise(func(i int, c byte) { global[i] = c }) },
	"whole-array": func() {
		from, to := new(record), new(record)
		buf = to.Name[:]
		bytewise(func(i int, c byte) { from.Name[i] = c; *to = *from })
	},
	"goroutine": func() {
		bytewise(func(i int, c byte) {
			done := make(chan bool)
			go func() { buf[i] = c; close(done) }()
			<-done
		})
	},
	"aliased-string": func() {
		view := func() string { return unsafe.String(&buf[0], size) }
		held, r := view(), records()
		for range rounds {
			binary.Read(r, binary.BigEndian, buf[:size/2:size/2])
			io.CopyN(io.Discard, r, size/2)
			for range 3 {
				written = len(view()) > 0 && held[place+6] == '2'
			}
		}
	},
}

// fullReader returns a reader of the standard library's that fills each buffer, and is nothing more than a reader.
func fullReader(r io.Reader) io.Reader {
	all := check(io.ReadAll(io.TeeReader(r, io.Discard)))
	return io.LimitReader(bytes.NewReader(all), rounds*size)
}

func main() {
	if len(os.Args) == 1 {
		fmt.Println(strings.Join(slices.Sorted(maps.Keys(forms)), " "))
		return
	}
	forms[os.Args[1]]()
	if written {
		fmt.Println("written")
	}
}
