package agent

import "unsafe"

// This file has the probes of branches.

// A Relation is a comparison, as the set of orders for which it holds.
type Relation uint8

// The orders.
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

// Decide probes a condition whose operands are not wanted.
func Decide[B ~bool](id uint64, outcome B) B {
	note(id, bool(outcome))
	return outcome
}

// Enter probes a case of a switch.
func Enter(id uint64) { note(id, true) }

// CompareNumbers stands for a comparison.
func CompareNumbers[T integer](id uint64, r Relation, a, b T) bool {
	return noteNumbers(id, holds(r, a, b), int64(a), int64(b))
}

// CompareTexts stands for a comparison.
func CompareTexts[S ~string](id uint64, r Relation, a, b S) bool {
	return noteTexts(id, holds(r, a, b), string(a), string(b))
}

// Ask stands for a call such as strings.HasPrefix(a, b), which keeps neither.
func Ask[A, B string | []byte](id uint64, f func(A, B) bool, a A, b B) bool {
	return noteTexts(id, f(*hide(&a), *hide(&b)), *(*string)(unsafe.Pointer(&a)), *(*string)(unsafe.Pointer(&b)))
}

// SwitchNumber probes the tag of a switch.
func SwitchNumber[T integer](id uint64, tag T) T {
	noteNumbers(id, true, int64(tag), int64(tag))
	return tag
}

// SwitchText probes the tag of a switch.
func SwitchText[S ~string](id uint64, tag S) S {
	noteTexts(id, true, string(tag), string(tag))
	return tag
}

func noteNumbers(id uint64, outcome bool, a, b int64) bool {
	if s := note(id, outcome); s != nil {
		s.Numbers = [2]int64{a, b}
	}
	return outcome
}

func noteTexts(id uint64, outcome bool, a, b string) bool {
	if s := note(id, outcome); s != nil {
		s.Numbers = [2]int64{int64(len(a)), int64(len(b))}
		copy(s.Texts[0][:], a)
		copy(s.Texts[1][:], b)
	}
	return outcome
}
