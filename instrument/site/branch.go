package site

// A Branch is a condition, the tag of a switch, or a case. Only a build that asks for branches has them.
// They are numbered as sites are, but apart from those.
type Branch struct {
	Site // only its place and its source
	Kind BranchKind

	// The constants that its outcome depends on, as far as SSA can tell.
	Texts   []string
	Numbers []int64
}

// A BranchKind says what the probe of a branch records.
type BranchKind string

// The kinds of branch.
const (
	Outcome        BranchKind = "outcome" // alone
	ComparesNumber BranchKind = "numbers" // that, and two operands
	ComparesText   BranchKind = "texts"
	NumberTag      BranchKind = "number" // the value of a switch
	TextTag        BranchKind = "text"
	Case           BranchKind = "case" // that it is entered
)

// Branch returns the branch with the given id, or nil.
func (t *Table) Branch(id ID) *Branch {
	index := id % MaxPerPackage
	if p := t.byID[id-index]; p != nil && int(index) < len(p.Branches) {
		return &p.Branches[index]
	}
	return nil
}
