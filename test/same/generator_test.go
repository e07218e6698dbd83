package same

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"strings"
)

// grammar has the forms of Go source that each symbol can take. In a form, $x stands for a form of the symbol x,
// and # for a number that makes a name unique, and is the same throughout that form. The names that a form uses
// are declared in [functionStart] and in testdata/prelude.go.
//
// An empty string separates a symbol's simple forms from its nested forms, which are not chosen at the
// greatest depth. A form that is listed several times is chosen more often.
var grammar = map[string][]string{
	"local": {"p", "q", "s"},
	"place": {
		"$local",
		"$local",
		"$local",
		"global",
		"g.s",
		"r.s",
		"g.next.s",
		"*ptr",
		"captured",
		"", // the nested forms follow
		"list[$index]",
		"recordOf($string).s",
	},
	"index": {
		"0",
		"1",
		"i",
		"", // the nested forms follow
		"count($string)",
		"len($string)%3",
		"size($string)",
		"size($bytes)",
		"load(&global)",
		"load(ptr)",
		"load(&r.s)",
		"bump()",
	},
	"key": {`"k"`, `"absent"`, "$local", "", "$string", "string($bytes)"},
	"string": {
		`"k7"`, `"text"`, `""`, "$local", "$local", "$local", "$place", "$place", "string(g.n)", "",
		"($string + $string)",
		"($string + $string + $string)",
		"echo($string)",
		"echo($string)",
		"join($string, $string)",
		"join(two($string))",
		"byName[$key]",
		"string($bytes)",
		"string($name)",
		"$local[min(len($local), $index, 0):]",
		"($string + `..`)[$index:]",
		"first($string, $index)",
		"fmt.Sprint($box)",
		"$name.String()",
		"func() string { return $string }()",
		"[]string{$string, $string, $string}[$index]",
		"map[string]string{$local: $string}[$key]",
		"(record{s: $string, box: $box}).s",
		"max($string, $string)",
		"strings.TrimSpace($string)",
		"$risky",
	},
	"risky": {"g.box.(string)", "r.next.s", "$local[1:]", "", "list[len($string)%4]", "$box.(name).String()"},
	"name":  {"g.n", "n", "", "name($string)", "(n + g.n)"},
	"bytes": {
		"b",
		"g.b",
		"", // the nested forms follow
		"[]byte($string)",
		"bytesOf($string)",
		"append(b[:0:0], $string...)",
		"fmt.Append(nil, $box)",
		"first($bytes, $index)",
	},
	"box": {"box", "g.box", "", "any($string)", "any($name)", "any($bytes)", "boxOf($string)"},
	"bool": {
		`$local == "k7"`,
		"len($local) > 2",
		"", // the nested forms follow
		"test($string)",
		"$string < $string",
		"$string == $string",
		"string($bytes) != $string",
		"($bool && $bool)",
		"($bool || $bool)",
		"!($bool)",
		"at($bytes, $index)",
		"any($string) == $box",
		"strings.Contains($string, $string)",
	},
	"body": {"$stmt", "$stmt\n$stmt", "$stmt; $stmt\n$stmt"},
	"stmt": {
		"$local = $string",
		"$local = $string",
		"$place = $string",
		"$place += $string",
		"$place, $place = $string, $string",
		"$local, $local = $local, $local",
		"$place, $place = two($string)",
		"$local, _ = two($string)",
		"r.s, g.s = two($string)",
		"box, b, i = mixed($string); i %= 3",
		"r.box, r.b, _ = mixed($string)",
		"$place, ok = byName[$key]",
		"$local, ok = $box.(string)",
		"byName[$key] = $string",
		"byName[$key] += $string",
		"delete(byName, $key)",
		"b = append(b, $string...)",
		"g.b = append(g.b, 'k', '7')",
		"b = $bytes",
		"n = $name",
		"box = $box",
		"n.set($string)",
		"copy(b, $string)",
		"show($string, $index, $string)",
		"show($string,\n$bytes,\n$index)",
		"show($box, $bool, $name)",
		"show(mixed($string))",
		"b = append(b, 'k'); b[len(b)-1] ^= byte($index)",
		"g.b = append(g.b, 'k', '7', '.'); g.b[$index], g.b[0] = g.b[0], byte($index)",
		"copy(g.b[len(g.b)/2:], $bytes)",
		"r.b = append(b[:0:0], $bytes...)",
		"clear(b[len(b)/2:])",
		"i = copy($bytes, $string) % 3",
		"b = fmt.Append(b[:0], $string, $index)",
		"s = s[len(s)/2:]",
		"p = p[:len(p)/2]",
		"t# := s[len(s)/3:]; show(t#, t#, t#)",
		"var t# = $string; show(t#, len(t#), t#+t#)",
		"for j := 0; j < len(q) && j < 4; j++ { show(q[j], q[j:]) }",
		"defer show($string, $index)",
		"queue <- $string; $place = <-queue",
		"", // the nested forms follow

		"if $bool {\n$body\n}",
		"if t := $string; $bool {\nshow(t, t, t)\n} else if $local = $string; $bool {\n$body\n} else {\n$body\n}",
		"if $local, ok = byName[$key]; ok { $body }",
		"if $bool { return $string }",
		"if t, u := two($string); t < u { show(t, u); $body }",
		"for range 3 {\n$body\n}", "for range 3 { t := $string; u := t[len(t)/2:]; show(t, u, u); $body; show(t) }",
		"for j, t := 0, $string; j < 3; j, t = j+1, $string {\nshow(t, t)\n$body\n}",
		"for j := 0; j < 3; $local = $string { j++; $body }",
		"for _, t := range []string{$string, $string} { show(t, t, t); $body }",
		"for _, $local = range list { $body }",
		"for t := range each($string) { u := t + $string; show(t, u, u, u); $body }",
		"for $local = range each($string) { $body }",
		"switch $string {\ncase $local, echo($string):\n$body\ncase `k7`:\nfallthrough\ndefault:\n$body\n}",
		"switch t := $string; {\ncase $bool:\nshow(t, t, t)\n$body\n}",
		"for range 2 { switch t := $box.(type) {\ncase string:\nshow(t, t, t)\ncase name:\nshow(t, t, t)\ndefault:\nshow(t)\n}; $body }",
		"select {\ncase queue <- $string:\n$body\n}\nselect {\ncase $local = <-queue:\n$body\ndefault:\n}",
		"{ j := 0\nL#:\nt := $string; show(t, t, t); $body\nif j++; j < 3 { goto L# } }",
		"{ j := 0\nL#:\nfor t := $string; j < 3; { show(t, t); if j++; j == 1 { goto L# }; $body\ncontinue L# } }",
		"func() string { t := $string; show(t, t, t); $body; return t }()", "defer func() { result += $string }()",
		"{ t := $string; f := func() { show(t) }; for range 2 { show(t, t); f(); t = $string } }",
		"{ t := $string; f := func() { t = word() }; for range 3 { show(t, t); f() } }",
		"{ t := $string; u := &t; for range 3 { show(t, t); *u = word() } }",
		"{ done := make(chan int); go func(t string, _ int) { show(t); close(done) }($string, $index); <-done }",
	},
}

// functionStart follows the name of each generated function. It declares the local variables that the forms use.
const functionStart = `(p, q string) (result string) {
s, captured, pointed, i, ok, n, b, box, r := word(), word(), word(), 2, false, name(word()), []byte(word()), any(word()), record{s: word()}
ptr, bump := &pointed, func() int { captured = word(); return 1 }
_, _, _, _, _, _, _, _, _, _ = s, captured, i, ok, n, b, box, r, ptr, bump
`

// symbolPattern matches a symbol in a form of the grammar.
var symbolPattern = regexp.MustCompile(`\$[a-z]+`)

// A generator makes random source from the grammar. The same seed gives the same source.
type generator struct {
	random   *rand.Rand
	expanded int // how many forms have been expanded, which gives each form its value for #
}

// chooseForm returns a random form of a symbol. If no depth is left, it returns a simple
// form if the symbol has any.
func (g *generator) chooseForm(symbol string, depth int) string {
	forms := grammar[symbol]
	separator := slices.Index(forms, "")
	for {
		form := forms[g.random.IntN(len(forms))]
		isNested := separator >= 0 && slices.Index(forms, form) > separator
		if form != "" && (depth > 0 || !isNested) {
			return form
		}
	}
}

// expand returns random source for a symbol. The depth limits how deeply its forms nest.
func (g *generator) expand(symbol string, depth int) string {
	form := g.chooseForm(symbol, depth)
	g.expanded++
	form = strings.ReplaceAll(form, "#", fmt.Sprint(g.expanded))
	return symbolPattern.ReplaceAllStringFunc(form, func(inner string) string {
		innerDepth := depth - 1
		if symbol == "stmt" && inner != "$body" { // an expression's depth does not depend on its statement's
			innerDepth = g.random.IntN(4)
		}
		return g.expand(strings.TrimPrefix(inner, "$"), innerDepth)
	})
}

// generateFunctions returns the source that follows testdata/prelude.go in a generated program:
// count random functions, and a function main that calls each.
func generateFunctions(seed uint64, count int) string {
	g := generator{random: rand.New(rand.NewPCG(seed, 0))}
	var declarations, calls strings.Builder
	for n := range count {
		body := g.expand("body", 5)
		body += "\n" + g.expand("body", 3)
		result := g.expand("string", 3)
		fmt.Fprintf(&declarations, "\nfunc f%d%s%s\nreturn %s\n}\n", n, functionStart, body, result)
		fmt.Fprintf(&calls, "try(%d, f%[1]d)\n", n)
	}
	return declarations.String() + "\nfunc main() {\n" + calls.String() + "}\n"
}
