package adapter

import "github.com/rtsearch/rtsearch/daemon/api"

// A handleTable holds what the ids in a client's requests stand for, such as frames. The
// ids are valid for one stop, and none is used twice. The zero value is ready for use.
type handleTable[T any] struct {
	stopNumber uint64
	lastID     int
	items      map[int]T
}

// add returns a new id for an item of a stop, and forgets the items of any other stop.
func (t *handleTable[T]) add(stop *api.Stop, item T) int {
	if t.items == nil || t.stopNumber != stop.Number {
		t.items = make(map[int]T)
		t.stopNumber = stop.Number
	}
	t.lastID++
	t.items[t.lastID] = item
	return t.lastID
}

// get returns the item with an id, if that id was given out at this stop.
func (t *handleTable[T]) get(stop *api.Stop, id int) (item T, ok bool) {
	if t.stopNumber == stop.Number {
		item, ok = t.items[id]
	}
	return item, ok
}
