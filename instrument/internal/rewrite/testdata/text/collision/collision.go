// The agent is imported under a name that the source does not contain.
package p

func f(_rtsearch string) string { return _rtsearch }
