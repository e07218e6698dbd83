package value

import "time"

// A time.Time has one of two encodings. If the top bit of its field wall is set, the next 33 bits count the
// seconds since 1885. Otherwise its field ext counts the seconds since the year 1. The low 30 bits of wall
// are always the nanoseconds.
const (
	wallSecondsBits = 33
	wallNanosBits   = 30
)

// isTime reports whether the value is a time.Time.
func (v Value) isTime() bool {
	return v.hasField("wall", "uint64") && v.hasField("ext", "int64") && v.hasField("loc", "*time.Location")
}

// time returns the text of a time.Time, in its own zone.
func (v Value) time() string {
	wall := v.field("wall").int()
	firstYear, seconds := 1, v.field("ext").int()
	if wall < 0 {
		firstYear, seconds = 1885, wall>>wallNanosBits&(1<<wallSecondsBits-1)
	}
	seconds += time.Date(firstYear, time.January, 1, 0, 0, 0, 0, time.UTC).Unix()
	t := time.Unix(seconds, wall&(1<<wallNanosBits-1))
	return t.In(v.field("loc").location(seconds)).Format(time.RFC3339Nano)
}

// location returns a location that agrees with the program's *time.Location at a Unix time. If it cannot tell
// the offset, it returns UTC, in which the instant is still right.
func (v Value) location(seconds int64) *time.Location {
	if !v.viaPointer {
		return time.UTC
	}
	// A location keeps the zone that was in force when it was loaded. A fixed zone is in force for ever.
	cached := v.field("cacheZone")
	if cached.viaPointer && v.field("cacheStart").int() <= seconds && seconds < v.field("cacheEnd").int() {
		return time.FixedZone("", int(cached.field("offset").int()))
	}
	name, ok := v.field("name").wholeString()
	if ok && name == "" { // The program loads time.Local only when it first needs an offset.
		return time.Local
	}
	location, err := time.LoadLocation(name)
	if err != nil {
		return time.UTC
	}
	return location
}
