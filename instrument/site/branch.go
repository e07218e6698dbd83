package site

// A Branch is a condition, the tag of a switch, or a case of a switch. Branches are numbered
// in the same way as sites, but apart from them, so a branch and a site can have the same id.
type Branch struct {
	Site // only the position and Expr are set
	Kind BranchKind

	// Texts and Numbers are the constants that the outcome depends on, as far as the rewriter can tell.
	Texts   []string
	Numbers []int64
}

// A BranchKind says what the probe of a branch records.
type BranchKind string

// The kinds of branch.
const (
	Outcome        BranchKind = "outcome" // whether a condition is true
	ComparesNumber BranchKind = "numbers" // whether a comparison is true, and its two integers
	ComparesText   BranchKind = "texts"   // whether a comparison is true, and its two texts
	NumberTag      BranchKind = "number"  // the integer that a switch chooses by
	TextTag        BranchKind = "text"    // the string that a switch chooses by
	Case           BranchKind = "case"    // that a case is entered
)

// Branch returns the branch with the given id, or nil.
func (t *Table) Branch(id ID) *Branch {
	if p, index := t.split(id); p != nil && index < len(p.Branches) {
		return &p.Branches[index]
	}
	return nil
}
