package api

// A Variable is a variable or an expression of the paused program. Its value is given twice: as a text
// for people, and as a structure for programs. Both are cut short if the value is large.
type Variable struct {
	Name      string `json:"name"`
	Type      string `json:"type"`
	Value     string `json:"value"`
	Structure *Value `json:"structure,omitempty"`
}

// A ValueKind says which fields of a [Value] describe it.
type ValueKind string

// The kinds of values.
const (
	KindNil        ValueKind = "nil"        // a nil pointer, slice, map, channel, function or interface
	KindBool       ValueKind = "bool"       // Value
	KindInt        ValueKind = "int"        // Value, and perhaps Constant
	KindFloat      ValueKind = "float"      // Value
	KindComplex    ValueKind = "complex"    // Value, such as "(1+2i)"
	KindString     ValueKind = "string"     // Value, Len, and Bytes if the string is not UTF-8
	KindBytes      ValueKind = "bytes"      // Len, and either Value for text or Bytes for binary data
	KindTime       ValueKind = "time"       // Value, in the form of RFC 3339
	KindDuration   ValueKind = "duration"   // Value, in nanoseconds
	KindStruct     ValueKind = "struct"     // Fields, and Address if it is a pointer to a struct
	KindArray      ValueKind = "array"      // Elements and Len
	KindSlice      ValueKind = "slice"      // Elements, Len and Cap
	KindMap        ValueKind = "map"        // Entries and Len
	KindChan       ValueKind = "chan"       // Len, Cap, Closed, and the Elements in its buffer
	KindFunc       ValueKind = "func"       // the function's name as Value, and the captured variables as Fields
	KindPointer    ValueKind = "pointer"    // Address, and Target unless it is an unsafe.Pointer
	KindCycle      ValueKind = "cycle"      // Up
	KindUnreadable ValueKind = "unreadable" // Reason
)

// A Value is a value of the paused program, or a part of one. docs/values.md describes it with examples.
type Value struct {
	Kind ValueKind `json:"kind"`
	// Type is the full name of the type. If the value is in an interface, Type is
	// its dynamic type, and Interface is the type of the interface.
	Type      string `json:"type"`
	Interface string `json:"interface,omitempty"`

	// Value is a bool, a float64 or a string. A number that JSON could not carry exactly is a string:
	// an integer from ±2⁵³ on, in decimal, "NaN", "+Inf" or "-Inf".
	Value    any    `json:"value,omitempty"`
	Bytes    []byte `json:"bytes,omitempty"`    // the exact bytes, if Value cannot hold them
	Constant string `json:"constant,omitempty"` // the names of the constants that make up an integer
	Message  *Value `json:"message,omitempty"`  // the text of an error, if its fields tell it
	Address  string `json:"address,omitempty"`  // what a pointer holds, in hexadecimal

	Len    *int64 `json:"len,omitempty"`
	Cap    *int64 `json:"cap,omitempty"`
	Closed bool   `json:"closed,omitempty"`

	Fields   []Field  `json:"fields,omitzero"`
	Elements []*Value `json:"elements,omitzero"`
	Entries  []Entry  `json:"entries,omitzero"` // ordered by key
	Target   *Value   `json:"target,omitempty"`

	// Omitted counts the bytes, fields, elements or entries that are left out. It is 1 if Target is left out.
	Omitted int64 `json:"omitted,omitempty"`
	// Up says which of the enclosing values a cycle leads back to. The nearest is 1.
	Up int `json:"up,omitempty"`
	// Reason says why the value is unreadable.
	Reason string `json:"reason,omitempty"`
}

// A Field is a field of a struct, or a variable that a function has captured.
type Field struct {
	Name string `json:"name"`
	*Value
}

// An Entry is an entry of a map.
type Entry struct {
	Key   *Value `json:"key"`
	Value *Value `json:"value"`
}
