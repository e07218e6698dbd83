package branch

import (
	"unsafe"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// This file has the probes of conditions. The first argument of each is the id of its condition.

// A Relation is a comparison operator, as the set of orderings for which it is true. So <= is Less|Equal.
type Relation uint8

// The possible orderings of two operands.
const (
	Less Relation = 1 << iota
	Equal
	Greater
)

type integer interface {
	~int | ~int8 | ~int16 | ~int32 | ~int64 | ~uint | ~uint8 | ~uint16 | ~uint32 | ~uint64 | ~uintptr
}

func holds[T integer | ~string](r Relation, a, b T) bool {
	return r&Less != 0 && a < b || r&Equal != 0 && a == b || r&Greater != 0 && a > b
}

// Condition records and returns the outcome of a condition whose operands are not wanted.
func Condition[B ~bool](id uint64, outcome B) B {
	count(id, bool(outcome))
	return outcome
}

// Case records that a case of a switch has been chosen.
func Case(id uint64) { count(id, true) }

// CompareNumbers takes the place of a comparison of two integers.
func CompareNumbers[T integer](id uint64, r Relation, a, b T) bool {
	return recordNumbers(id, holds(r, a, b), int64(a), int64(b))
}

// CompareTexts takes the place of a comparison of two strings.
func CompareTexts[S ~string](id uint64, r Relation, a, b S) bool {
	return recordTexts(id, holds(r, a, b), string(a), string(b))
}

// Predicate takes the place of a call such as strings.HasPrefix(a, b). f must not keep its arguments.
func Predicate[A, B string | []byte](id uint64, f func(A, B) bool, a A, b B) bool {
	return recordTexts(id, f(*rt.Hide(&a), *rt.Hide(&b)), *(*string)(unsafe.Pointer(&a)), *(*string)(unsafe.Pointer(&b)))
}

// SwitchNumber records and returns the tag of a switch on an integer.
func SwitchNumber[T integer](id uint64, tag T) T {
	recordNumbers(id, true, int64(tag), int64(tag))
	return tag
}

// SwitchText records and returns the tag of a switch on a string.
func SwitchText[S ~string](id uint64, tag S) S {
	recordTexts(id, true, string(tag), string(tag))
	return tag
}

// recordNumbers records an evaluation with its operands, and returns its outcome.
func recordNumbers(id uint64, outcome bool, a, b int64) bool {
	if s := count(id, outcome); s != nil {
		s.Numbers = [2]int64{a, b}
	}
	return outcome
}

// recordTexts records an evaluation with its operands, and returns its outcome.
func recordTexts(id uint64, outcome bool, a, b string) bool {
	if s := count(id, outcome); s != nil {
		s.Numbers = [2]int64{int64(len(a)), int64(len(b))}
		copy(s.Texts[0][:], a)
		copy(s.Texts[1][:], b)
	}
	return outcome
}
