package site

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Relocation says where a stack shows a run of physical lines. The two differ after a //line directive, and
// in a file of an overlay. If any line of a file is moved so, relocations cover all of the file's lines of code.
type Relocation struct {
	File        string
	Line, Count int
	Function    string // the bare name of the declaration that holds the lines; "init" for variables

	// FrameFile and FrameLine say where a stack shows the first line, once [Table.Source] has undone -trimpath.
	FrameFile string
	FrameLine int
}

// A Position is a line of a file.
type Position struct {
	File string
	Line int
}

// A packageRelocation is a relocation with the path of its package.
type packageRelocation struct {
	*Relocation
	pkg string
}

// A relocationIndex finds relocations by their File, and by the frameKey of their FrameFile.
type relocationIndex struct {
	byFile, byFrameFile map[string][]packageRelocation
}

func (t *Table) indexRelocations() relocationIndex {
	index := relocationIndex{
		byFile:      make(map[string][]packageRelocation),
		byFrameFile: make(map[string][]packageRelocation),
	}
	for _, p := range t.packages {
		for i := range p.Relocations {
			r := packageRelocation{&p.Relocations[i], p.Path}
			key := frameKey(r.FrameFile)
			index.byFile[r.File] = append(index.byFile[r.File], r)
			index.byFrameFile[key] = append(index.byFrameFile[key], r)
		}
	}
	return index
}

// frameKey returns one spelling for the name of a file in a stack.
// The runtime keeps a name as a //line directive has spelled it, but Delve cleans it.
func frameKey(file string) string { return path.Clean(filepath.ToSlash(file)) }

// The evidence that a frame belongs to a relocation. The scores add up.
const (
	samePackageScore  = 1
	sameFunctionScore = 2
)

// Physical returns the physical lines that a frame can stand for, given the frame's function and the position
// that a stack shows. It returns nil if that position is already physical. It returns several lines if //line
// directives give them all the same position, and the function's name does not tell them apart.
func (t *Table) Physical(function string, frame Position) []Position {
	relocations := t.relocations().byFrameFile[frameKey(frame.File)]
	if len(relocations) == 0 {
		return nil
	}
	// The name of a closure or a wrapper has the name of its declaration as one of its parts.
	nameParts := strings.FieldsFunc(function, func(r rune) bool { return strings.ContainsRune(".-[]()*", r) })
	// In a symbol, a dot in the last element of the package's path is escaped.
	unescaped := strings.ReplaceAll(function, "%2e", ".")

	bestScore := 0
	if t.mayBeCompiled(frame.File) {
		bestScore = sameFunctionScore // the frame may well be the file's own, so weaker evidence does not count
	}
	var lines []Position
	for _, r := range relocations {
		if frame.Line < r.FrameLine || frame.Line >= r.FrameLine+r.Count {
			continue
		}
		score := 0
		if strings.HasPrefix(unescaped, r.pkg+".") {
			score += samePackageScore
		}
		if slices.Contains(nameParts, r.Function) {
			score += sameFunctionScore
		}
		if score > bestScore {
			bestScore = score
			lines = nil
		}
		if score == bestScore {
			lines = append(lines, Position{r.File, r.Line + frame.Line - r.FrameLine})
		}
	}
	return lines
}

// mayBeCompiled reports whether a file that a directive names may also be a source file of the program.
// The table lists the files in scope, but knows nothing of other Go files.
func (t *Table) mayBeCompiled(file string) bool {
	_, listed := t.sums[file]
	return listed || strings.HasSuffix(file, ".go") && filepath.IsAbs(file) && !t.InScope(file)
}

// Compiled returns the positions at which a stack shows a physical line. It is
// the inverse of [Table.Physical]. There are several positions if the line has a directive within it.
func (t *Table) Compiled(line Position) []Position {
	var frames []Position
	for _, r := range t.relocations().byFile[line.File] {
		if r.Line <= line.Line && line.Line < r.Line+r.Count {
			frames = append(frames, Position{r.FrameFile, r.FrameLine + line.Line - r.Line})
		}
	}
	if frames == nil {
		return []Position{line}
	}
	return frames
}

// Source returns the path of a file, given its name in a stack. It undoes -trimpath for a file in or
// below the folder of a package in scope. Any other name only gets the separators of this system.
func (t *Table) Source(name string) string {
	for dir := path.Dir(name); len(t.untrimmed) > 0 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if folder, ok := t.untrimmed[dir]; ok {
			return filepath.Join(folder, strings.TrimPrefix(name, dir))
		}
	}
	return filepath.FromSlash(name)
}
