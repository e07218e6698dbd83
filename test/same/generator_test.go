package same

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// grammar has the forms of each symbol. $x stands for a form of the symbol x, and # for a number that
// is the same throughout one form. Those before the empty one need no further depth.
var grammar = map[string][]string{
	"local": {"p", "q", "s"},
	"place": {"$local", "$local", "$local", "global", "g.s", "r.s", "g.next.s", "*ptr", "captured", "", "list[$index]", "recordOf($string).s"},
	"index": {"0", "1", "i", "", "count($string)", "len($string)%3", "size($string)", "size($bytes)", "load(&global)", "load(ptr)", "load(&r.s)", "bump()"},
	"key":   {`"k"`, `"absent"`, "$local", "", "$string", "string($bytes)"},
	"string": {
		`"k7"`, `"text"`, `""`, "$local", "$local", "$local", "$place", "$place", "string(g.n)", "",
		"($string + $string)", "($string + $string + $string)", "echo($string)", "echo($string)", "join($string, $string)", "join(two($string))",
		"byName[$key]", "string($bytes)", "string($name)", "$local[min(len($local), $index, 0):]", "($string + `..`)[$index:]", "first($string, $index)",
		"fmt.Sprint($box)", "$name.String()", "func() string { return $string }()", "[]string{$string, $string, $string}[$index]",
		"map[string]string{$local: $string}[$key]", "(record{s: $string, box: $box}).s", "max($string, $string)", "strings.TrimSpace($string)", "$risky",
	},
	"risky": {"g.box.(string)", "r.next.s", "$local[1:]", "", "list[len($string)%4]", "$box.(name).String()"},
	"name":  {"g.n", "n", "", "name($string)", "(n + g.n)"},
	"bytes": {"b", "g.b", "", "[]byte($string)", "bytesOf($string)", "append(b[:0:0], $string...)", "fmt.Append(nil, $box)", "first($bytes, $index)"},
	"box":   {"box", "g.box", "", "any($string)", "any($name)", "any($bytes)", "boxOf($string)"},
	"bool": {
		`$local == "k7"`, "len($local) > 2", "", "test($string)", "$string < $string", "$string == $string", "string($bytes) != $string",
		"($bool && $bool)", "($bool || $bool)", "!($bool)", "at($bytes, $index)", "any($string) == $box", "strings.Contains($string, $string)",
	},
	"body": {"$stmt", "$stmt\n$stmt", "$stmt; $stmt\n$stmt"},
	"stmt": {
		"$local = $string", "$local = $string", "$place = $string", "$place += $string", "$place, $place = $string, $string", "$local, $local = $local, $local",
		"$place, $place = two($string)", "$local, _ = two($string)", "r.s, g.s = two($string)", "box, b, i = mixed($string); i %= 3", "r.box, r.b, _ = mixed($string)",
		"$place, ok = byName[$key]", "$local, ok = $box.(string)", "byName[$key] = $string", "byName[$key] += $string", "delete(byName, $key)",
		"b = append(b, $string...)", "g.b = append(g.b, 'k', '7')", "b = $bytes", "n = $name", "box = $box", "n.set($string)", "copy(b, $string)",
		"show($string, $index, $string)", "show($string,\n$bytes,\n$index)", "show($box, $bool, $name)", "show(mixed($string))",
		"b = append(b, 'k'); b[len(b)-1] ^= byte($index)", "g.b = append(g.b, 'k', '7', '.'); g.b[$index], g.b[0] = g.b[0], byte($index)", "copy(g.b[len(g.b)/2:], $bytes)",
		"r.b = append(b[:0:0], $bytes...)", "clear(b[len(b)/2:])", "i = copy($bytes, $string) % 3", "b = fmt.Append(b[:0], $string, $index)",
		"s = s[len(s)/2:]", "p = p[:len(p)/2]", "t# := s[len(s)/3:]; show(t#, t#, t#)", "var t# = $string; show(t#, len(t#), t#+t#)",
		"for j := 0; j < len(q) && j < 4; j++ { show(q[j], q[j:]) }", "defer show($string, $index)", "queue <- $string; $place = <-queue", "",

		"if $bool {\n$body\n}", "if t := $string; $bool {\nshow(t, t, t)\n} else if $local = $string; $bool {\n$body\n} else {\n$body\n}",
		"if $local, ok = byName[$key]; ok { $body }", "if $bool { return $string }", "if t, u := two($string); t < u { show(t, u); $body }",
		"for range 3 {\n$body\n}", "for range 3 { t := $string; u := t[len(t)/2:]; show(t, u, u); $body; show(t) }",
		"for j, t := 0, $string; j < 3; j, t = j+1, $string {\nshow(t, t)\n$body\n}", "for j := 0; j < 3; $local = $string { j++; $body }",
		"for _, t := range []string{$string, $string} { show(t, t, t); $body }", "for _, $local = range list { $body }",
		"for t := range each($string) { u := t + $string; show(t, u, u, u); $body }", "for $local = range each($string) { $body }",
		"switch $string {\ncase $local, echo($string):\n$body\ncase `k7`:\nfallthrough\ndefault:\n$body\n}", "switch t := $string; {\ncase $bool:\nshow(t, t, t)\n$body\n}",
		"for range 2 { switch t := $box.(type) {\ncase string:\nshow(t, t, t)\ncase name:\nshow(t, t, t)\ndefault:\nshow(t)\n}; $body }",
		"select {\ncase queue <- $string:\n$body\n}\nselect {\ncase $local = <-queue:\n$body\ndefault:\n}",
		"{ j := 0\nL#:\nt := $string; show(t, t, t); $body\nif j++; j < 3 { goto L# } }", "{ j := 0\nL#:\nfor t := $string; j < 3; { show(t, t); if j++; j == 1 { goto L# }; $body\ncontinue L# } }",
		"func() string { t := $string; show(t, t, t); $body; return t }()", "defer func() { result += $string }()",
		"{ t := $string; f := func() { show(t) }; for range 2 { show(t, t); f(); t = $string } }",
		"{ t := $string; f := func() { t = word() }; for range 3 { show(t, t); f() } }", "{ t := $string; u := &t; for range 3 { show(t, t); *u = word() } }",
		"{ done := make(chan int); go func(t string, _ int) { show(t); close(done) }($string, $index); <-done }",
	},
}

const functionStart = `(p, q string) (result string) {
s, captured, pointed, i, ok, n, b, box, r := word(), word(), word(), 2, false, name(word()), []byte(word()), any(word()), record{s: word()}
ptr, bump := &pointed, func() int { captured = word(); return 1 }
_, _, _, _, _, _, _, _, _, _ = s, captured, i, ok, n, b, box, r, ptr, bump
`

var symbol = regexp.MustCompile(`\$[a-z]+`)

type generator struct {
	*rand.Rand
	forms int
}

func (g *generator) expand(name string, depth int) string {
	forms := grammar[name]
	form := forms[g.IntN(len(forms))]
	for end := slices.Index(forms, ""); form == "" || depth <= 0 && end >= 0 && slices.Index(forms, form) > end; {
		form = forms[g.IntN(len(forms))]
	}
	g.forms++
	return symbol.ReplaceAllStringFunc(strings.ReplaceAll(form, "#", fmt.Sprint(g.forms)), func(inner string) string {
		if name == "stmt" && inner != "$body" { // an expression has a depth of its own
			return g.expand(inner[1:], g.IntN(4))
		}
		return g.expand(inner[1:], depth-1)
	})
}

// generate returns the functions of a program, to follow testdata/prelude.go.
func generate(seed uint64, functions int) string {
	g := generator{Rand: rand.New(rand.NewPCG(seed, 0))}
	var declarations, calls strings.Builder
	for n := range functions {
		fmt.Fprintf(&declarations, "\nfunc f%d%s%s\n%s\nreturn %s\n}\n", n, functionStart, g.expand("body", 5), g.expand("body", 3), g.expand("string", 3))
		fmt.Fprintf(&calls, "try(%d, f%[1]d)\n", n)
	}
	return declarations.String() + "\nfunc main() {\n" + calls.String() + "}\n"
}
