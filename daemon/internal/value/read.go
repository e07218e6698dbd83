package value

import (
	"reflect"

	"github.com/rtsearch/rtsearch/daemon/api"
)

// Limits say how much of a value is read.
type Limits struct {
	Values   int64 // how many fields, elements and entries, over all levels
	Elements int64 // how many elements or entries of one collection
	Fields   int64 // how many fields of one struct
	Pointers int   // through how many pointers in a row the parts of a value are still read
	Text     int   // how many bytes of one text
}

var (
	// Brief is for a value in a list of variables.
	Brief = Limits{Values: 32, Elements: 16, Fields: 12, Pointers: 2, Text: 120}
	// Detailed is for a value that is shown alone.
	Detailed = Limits{Values: 400, Elements: 64, Fields: 400, Pointers: 3, Text: 4096}
)

const (
	// maxDepth keeps a tree within what readers of JSON accept.
	maxDepth = 32
	// Once a value has used up the bytes of longTexts long texts, each further text gets only shortText bytes.
	longTexts = 8
	shortText = 64
)

// A branch is a value that has its node in the tree, and whose parts are yet to be read.
type branch struct {
	value    Value
	node     *api.Value
	parent   *branch // nil for the root
	depth    int
	pointers int // how many pointers lead from the root to the value's parts
}

// A reader builds one tree. It goes level by level, so that a large first field cannot crowd out the others.
type reader struct {
	limits     Limits
	valuesLeft int64
	bytesLeft  int
	queue      []*branch
}

// Read returns the structure of a value, as far as the limits allow.
func (v Value) Read(limits Limits) *api.Value {
	r := &reader{limits: limits, valuesLeft: limits.Values, bytesLeft: longTexts * limits.Text}
	root := r.add(v, nil)
	for i := 0; i < len(r.queue); i++ {
		r.readParts(r.queue[i])
	}
	return root
}

// add returns the node for a value, and queues the value if the node is to have parts.
func (r *reader) add(v Value, parent *branch) *api.Value {
	node := v.describe(min(r.limits.Text, max(r.bytesLeft, shortText)))
	r.bytesLeft -= textLength(node) + textLength(node.Message)
	hasList := node.Fields != nil || node.Elements != nil || node.Entries != nil
	if !hasList && node.Kind != api.KindPointer || v.NumParts() == 0 {
		return node
	}
	if up := parent.distanceTo(v); up > 0 {
		return &api.Value{Kind: api.KindCycle, Type: node.Type, Interface: node.Interface, Address: node.Address, Up: up}
	}
	b := &branch{value: v, node: node, parent: parent}
	if parent != nil {
		b.depth = parent.depth + 1
		b.pointers = parent.pointers
	}
	if node.Address != "" {
		b.pointers++
	}
	r.queue = append(r.queue, b)
	return node
}

// textLength returns how many bytes of text a node holds. The node may be nil.
func textLength(node *api.Value) int {
	if node == nil || node.Kind != api.KindString && node.Kind != api.KindBytes {
		return 0
	}
	return int(*node.Len - node.Omitted)
}

// readParts gives a node as many of its parts as the limits allow.
func (r *reader) readParts(b *branch) {
	node := b.node
	parts := b.value.Parts(0, r.allowance(b))
	node.Omitted = b.value.NumParts() - int64(len(parts))
	if node.Kind != api.KindPointer {
		r.valuesLeft -= int64(len(parts))
	}
	for _, part := range parts {
		switch {
		case node.Kind == api.KindPointer:
			node.Target = r.add(part.Value, b)
		case node.Fields != nil:
			node.Fields = append(node.Fields, api.Field{Name: part.Name, Value: r.add(part.Value, b)})
		case node.Entries != nil:
			node.Entries = append(node.Entries, api.Entry{Key: r.add(*part.Key, b), Value: r.add(part.Value, b)})
		default:
			node.Elements = append(node.Elements, r.add(part.Value, b))
		}
	}
}

// allowance returns how many parts of a branch may be read.
func (r *reader) allowance(b *branch) int64 {
	switch kind := b.node.Kind; {
	case b.depth >= maxDepth:
		return 0
	case kind == api.KindPointer: // A *string says nothing without its target.
		return 1
	case b.pointers > r.limits.Pointers:
		return 0
	case b.parent != nil && (kind == api.KindFunc || kind == api.KindChan): // They can lead to half the program.
		return 0
	case b.value.IsCollection():
		return min(r.valuesLeft, r.limits.Elements)
	}
	return min(r.valuesLeft, r.limits.Fields)
}

// distanceTo returns how many levels up from a part of b the same value occurs, or zero if it does not.
// b may be nil.
func (b *branch) distanceTo(v Value) int {
	id := v.identity()
	for up := 1; b != nil; b, up = b.parent, up+1 {
		if b.value.identity() == id {
			return up
		}
	}
	return 0
}

// An identity is equal for two values that have the same parts at the same addresses.
type identity struct {
	typeName string
	address  uint64
	length   int64
}

func (v Value) identity() identity {
	x := v.variable
	id := identity{typeName: typeName(x), address: x.Addr, length: v.NumParts()}
	switch x.Kind {
	case reflect.Pointer:
		id.address = v.target()
	case reflect.Slice, reflect.Map, reflect.Chan:
		id.address = x.Base
	}
	return id
}
