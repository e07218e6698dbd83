// Package subjects has functions that each panic on one line. The comment of each function gives the true
// condition on its input, which explain has to find.
package subjects

import (
	"encoding/binary"
	"regexp"
	"strconv"
	"strings"
	"unicode/utf8"
)

// All has the functions by name.
var All = map[string]func(string){
	"digits": digits, "long": long, "value": value, "prefix": prefix, "suffix": suffix, "short": short,
	"few": few, "many": many, "quote": quote, "range": inRange, "index": index, "zero": zero,
	"depth": depth, "unopened": unopened, "utf8": invalid, "causes": causes, "both": both, "percent": percent,
	"command": command, "header": header, "date": date, "total": total, "binary": chunk, "checksum": checksum,
	"section": section, "query": query, "keyword": keyword, "limit": limit,
}

// sink keeps the compiler from dropping an expression that may panic.
var sink any

// The input starts with "id=", then more than 8 digits.
func digits(s string) {
	rest, ok := strings.CutPrefix(s, "id=")
	var id [8]byte
	for i := 0; ok && i < len(rest) && rest[i] >= '0' && rest[i] <= '9'; i++ {
		id[i] = rest[i]
	}
}

// The input has more than 1,500 bytes.
func long(s string) {
	var buffer [1500]byte
	sink = buffer[:len(s)]
}

// A line starts with "name=", and has more than 16 bytes after that.
func value(s string) {
	for _, line := range strings.Split(s, "\n") {
		if key, value, _ := strings.Cut(line, "="); key == "name" {
			sink = strings.Repeat(" ", 16-len(value))
		}
	}
}

// After any blanks, the input starts with "drop " in any case.
func prefix(s string) {
	var denied map[string]bool
	if strings.HasPrefix(strings.ToLower(strings.TrimLeft(s, " \t")), "drop ") {
		denied[s] = true
	}
}

// The input ends with an odd number of backslashes.
func suffix(s string) {
	for i := 0; i < len(s); i++ {
		if s[i] == '\\' {
			i++
			sink = s[i]
		}
	}
}

// The input starts with "#", and has less than 7 bytes.
func short(s string) {
	if s != "" && s[0] == '#' {
		sink = s[5:7]
	}
}

// The input has less than 3 commas.
func few(s string) { sink = strings.Split(s, ",")[3] }

// The input has 5 or more of ";" or "|".
func many(s string) {
	var starts [4]int
	n := 0
	for i, c := range s {
		switch c {
		case ';', '|':
			starts[n] = i
			n++
		}
	}
}

// The input has an odd number of quotes.
func quote(s string) {
	for {
		_, rest, opened := strings.Cut(s, `"`)
		if !opened {
			return
		}
		end := strings.IndexByte(rest, '"')
		sink, s = rest[:end], rest[end+1:]
	}
}

// The input is "port=", then a number from 1024 to 49151.
func inRange(s string) {
	var services map[int]string
	text, ok := strings.CutPrefix(strings.TrimSpace(s), "port=")
	if port, err := strconv.Atoi(text); ok && err == nil && port >= 1024 && port < 49152 {
		services[port] = s
	}
}

// The input is a number below 0 or above 11.
func index(s string) {
	var months [12]string
	if n, err := strconv.Atoi(s); err == nil {
		sink = months[n]
	}
}

// The input is two numbers around a slash, and the second is 0.
func zero(s string) {
	left, right, _ := strings.Cut(s, "/")
	a, errA := strconv.ParseUint(left, 10, 32)
	b, errB := strconv.ParseUint(right, 10, 32)
	if errA == nil && errB == nil {
		sink = a / b
	}
}

// The input's brackets nest more than 6 deep.
func depth(s string) {
	var open [6]int
	n := 0
	for i := range len(s) {
		if s[i] == '[' {
			open[n] = i
			n++
		} else if s[i] == ']' && n > 0 {
			n--
		}
	}
}

// The input closes a parenthesis that is not open.
func unopened(s string) {
	var stack []int
	for i, c := range s {
		if c == '(' {
			stack = append(stack, i)
		} else if c == ')' {
			stack = stack[:len(stack)-1]
		}
	}
}

// The input is not UTF-8.
func invalid(s string) {
	if !utf8.ValidString(s) {
		panic("it cannot happen")
	}
}

// The input starts with "PUT " and has more than 20 bytes, or it contains "../".
func causes(s string) {
	if strings.HasPrefix(s, "PUT ") && len(s) > 20 || strings.Contains(s, "../") {
		panic("bad request")
	}
}

// The input contains "gzip" and "chunked", in any order.
func both(s string) {
	if strings.Contains(s, "gzip") && strings.Contains(s, "chunked") {
		panic("two encodings")
	}
}

// One of the input's last two bytes is "%".
func percent(s string) {
	for i := range len(s) {
		if s[i] == '%' {
			sink = s[i+1 : i+3]
		}
	}
}

var arguments = map[string]int{"get": 1, "set": 2, "quit": 0}

// The input's words are "get" alone, or "set" and at most one more.
func command(s string) {
	if words := strings.Fields(s); len(words) > 0 {
		if n, known := arguments[words[0]]; known {
			sink = words[n]
		}
	}
}

// A line before the first empty line has no colon.
func header(s string) {
	for _, line := range strings.Split(s, "\n") {
		if line == "" {
			return
		}
		sink = strings.SplitN(line, ":", 2)[1]
	}
}

var day = regexp.MustCompile(`^\d{4}-(\d\d)-\d\d$`)

// The input is a date whose month is 00, or above 12.
func date(s string) {
	var names [12]string
	if parts := day.FindStringSubmatch(s); parts != nil {
		month, _ := strconv.Atoi(parts[1])
		sink = names[month-1]
	}
}

// The input contains "@", and has more than 32 bytes.
func total(s string) {
	var address [32]byte
	if strings.Contains(s, "@") {
		sink = address[:len(s)]
	}
}

// The input starts with 89 "IMG", then a length of two bytes from 0xc000 on.
func chunk(s string) {
	if len(s) >= 6 && s[:4] == "\x89IMG" {
		sink = make([]byte, 0xbfff-int(binary.BigEndian.Uint16([]byte(s[4:]))))
	}
}

// A line opens a section and does not close it, and the lines before it are valid.
func section(s string) {
	for line := range strings.Lines(s) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "[") {
			sink = line[1:strings.Index(line, "]")]
		} else if line != "" && line[0] != '#' && !strings.Contains(line, "=") {
			return
		}
	}
}

// A parameter "qty" is a number above 150.
func query(s string) {
	var stock [151]int
	for _, parameter := range strings.Split(s, "&") {
		key, value, _ := strings.Cut(parameter, "=")
		if n, err := strconv.ParseUint(value, 10, 16); key == "qty" && err == nil {
			stock[n]++
		}
	}
}

// The input contains "<b>", and no "</b>" after the first.
func keyword(s string) {
	if _, rest, ok := strings.Cut(s, "<b>"); ok {
		sink = rest[:strings.Index(rest, "</b>")]
	}
}

// The input contains "%", and has at most 60 bytes.
func limit(s string) {
	if len(s) <= 60 && strings.Contains(s, "%") {
		panic("a verb")
	}
}

// No simple condition fits the inputs of this function.
func checksum(s string) {
	var sum uint32
	for i := range len(s) {
		sum = (sum ^ uint32(s[i])) * 16777619
	}
	if sum>>8%23 == 7 {
		panic("a collision")
	}
}
