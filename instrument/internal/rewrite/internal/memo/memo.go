// Package memo caches the answers of predicates.
package memo

// Predicate returns a function that calls predicate only once for each argument.
func Predicate[K comparable](predicate func(K) bool) func(K) bool {
	answers := make(map[K]bool)
	return func(key K) bool {
		answer, known := answers[key]
		if !known {
			answer = predicate(key)
			answers[key] = answer
		}
		return answer
	}
}
