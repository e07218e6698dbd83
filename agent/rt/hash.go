package rt

// Mix returns a hash that combines an earlier hash with one more word. Mix(0, 0) is 0.
// The result is the same in every process, so rtsearch and a program can compare hashes.
func Mix(hash, word uint64) uint64 {
	hash = (hash*0xff51afd7ed558ccd ^ word) * 0x9e3779b97f4a7c15
	return hash ^ hash>>32
}

// MixString is like [Mix], but combines the hash with each byte of s.
func MixString(hash uint64, s string) uint64 {
	for i := range len(s) {
		hash = Mix(hash, uint64(s[i]))
	}
	return hash
}

// HexLen is the number of hexadecimal digits of a hash.
const HexLen = 16

// Hex returns a hash in lower-case hexadecimal digits, with leading zeros.
func Hex(hash uint64) (digits [HexLen]byte) {
	for i := range digits {
		digits[i] = "0123456789abcdef"[hash>>(60-4*i)%16]
	}
	return digits
}
