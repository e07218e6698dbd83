package api

// TraceParams have the program count the matches of a query in a file, without pausing at them.
// Only 'rtsearch trace' can make and read such a file, whose layout changes from release to release.
type TraceParams struct {
	Query
	File string `json:"file"` // absolute
}

// EndTraceParams end the trace that uses a file. They leave any other trace alone.
type EndTraceParams struct {
	File string `json:"file"`
}
