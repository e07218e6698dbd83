package explain

import (
	"fmt"
	"math/rand/v2"
	"strings"
)

// A generator makes a random input. Generators share no code with the package's own sampling and mutation,
// so that they can judge its answers.
//
// Where the functions below take a part, that is a string or a generator.
type generator func(r *rand.Rand) string

// expand returns the text of a part.
func expand(r *rand.Rand, part any) string {
	if generate, ok := part.(generator); ok {
		return generate(r)
	}
	return part.(string)
}

// concat generates all of the parts, one after another.
func concat(parts ...any) generator {
	return func(r *rand.Rand) (text string) {
		for _, part := range parts {
			text += expand(r, part)
		}
		return text
	}
}

// oneOf generates one of the parts.
func oneOf(parts ...any) generator {
	return func(r *rand.Rand) string { return expand(r, parts[r.IntN(len(parts))]) }
}

// upTo generates a part from 0 to n times.
func upTo(n int, part any) generator {
	return func(r *rand.Rand) string {
		var text strings.Builder
		for range r.IntN(n + 1) {
			text.WriteString(expand(r, part))
		}
		return text.String()
	}
}

// charOf generates one of the characters.
func charOf(characters string) generator {
	runes := []rune(characters)
	return func(r *rand.Rand) string { return string(runes[r.IntN(len(runes))]) }
}

// numberBelow generates a decimal number from 0 to n-1.
func numberBelow(n int) generator {
	return func(r *rand.Rand) string { return fmt.Sprint(r.IntN(n)) }
}

var (
	digit     = charOf("0123456789")
	letter    = charOf("abcdefghijklmnopqrstuvwxyzABCXYZ")
	printable = generator(func(r *rand.Rand) string { return string(rune(' ' + r.IntN(95))) })
	anyByte   = generator(func(r *rand.Rand) string { return string([]byte{byte(r.IntN(256))}) })
	word      = concat(letter, upTo(6, letter))
	noise     = upTo(12, oneOf(letter, letter, digit, printable, " "))
	lineEnd   = oneOf("", "", "\n")
)
