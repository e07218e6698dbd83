// Package recordstore decides where the records of runs are kept, and for how long.
//
// A record holds its program's secrets. So the store is a folder that only the user can open (store.go), it keeps
// only the last run of each program and only for a day (sweep.go), and the user can erase it sooner (forget.go).
//
// Each run has a subfolder with a random name, which holds the record and a description of the run (entry.go).
// The rtsearch process that runs the program holds a lock on that subfolder (recording.go). The system releases
// the lock however the process ends, so the lock says whether the run goes on. No other lock is needed, and no
// process ever waits for one that has been suspended.
package recordstore
