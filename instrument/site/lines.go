package site

import (
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// A Relocation is a run of lines that a stack shows at another position than their
// physical one, because of a //line directive or an overlay. A file that has any has
// one for each of its lines with code.
type Relocation struct {
	File        string
	Line, Count int
	Function    string // the bare name of the declaration that holds the lines; "init" for variables

	// Where a stack shows the first line, once [Table.Source] has undone -trimpath.
	FrameFile string
	FrameLine int
}

// A Position is a line of a file.
type Position struct {
	File string
	Line int
}

type packageRelocation struct {
	*Relocation
	pkg string
}

type relocationIndex struct {
	byFile, byFrameFile map[string][]packageRelocation
}

func (t *Table) indexRelocations() relocationIndex {
	index := relocationIndex{make(map[string][]packageRelocation), make(map[string][]packageRelocation)}
	for _, p := range t.packages {
		for i := range p.Relocations {
			r := packageRelocation{&p.Relocations[i], p.Path}
			name := frameKey(r.FrameFile)
			index.byFile[r.File] = append(index.byFile[r.File], r)
			index.byFrameFile[name] = append(index.byFrameFile[name], r)
		}
	}
	return index
}

// frameKey evens out the spellings of a file's name. The runtime keeps the one in a //line directive, and Delve cleans it.
func frameKey(file string) string { return path.Clean(filepath.ToSlash(file)) }

// Physical returns the lines of source that a frame of a function can stand for, or none if the
// frame is physical as it is. There are several if //line directives give one position to several lines.
func (t *Table) Physical(function string, frame Position) []Position {
	const samePackage, sameFunction = 1, 2
	relocations := t.relocations().byFrameFile[frameKey(frame.File)]
	if len(relocations) == 0 {
		return nil
	}
	// A closure or a wrapper has the name of its declaration among the parts of its own.
	names := strings.FieldsFunc(function, func(r rune) bool { return strings.ContainsRune(".-[]()*", r) })
	// A directive may name a file that was compiled itself, and has frames of its own.
	best := 0
	if _, compiled := t.sums[frame.File]; compiled || strings.HasSuffix(frame.File, ".go") && !t.InScope(frame.File) && filepath.IsAbs(frame.File) {
		best = sameFunction
	}
	var lines []Position
	for _, r := range relocations {
		if frame.Line < r.FrameLine || frame.Line >= r.FrameLine+r.Count {
			continue
		}
		score := 0
		if strings.HasPrefix(strings.ReplaceAll(function, "%2e", "."), r.pkg+".") {
			score += samePackage
		}
		if slices.Contains(names, r.Function) {
			score += sameFunction
		}
		if score > best {
			best, lines = score, nil
		}
		if score == best {
			lines = append(lines, Position{r.File, r.Line + frame.Line - r.FrameLine})
		}
	}
	return lines
}

// Compiled returns the positions that a stack has for a physical line. There are several if the line has a directive within it.
func (t *Table) Compiled(line Position) (frames []Position) {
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

// Source undoes -trimpath for a file in or below the folder of a package in scope. It leaves other names as they are.
func (t *Table) Source(name string) string {
	for dir := path.Dir(name); len(t.trimmed) > 0 && dir != "." && dir != "/"; dir = path.Dir(dir) {
		if folder, ok := t.trimmed[dir]; ok {
			return filepath.Join(folder, strings.TrimPrefix(name, dir))
		}
	}
	return filepath.FromSlash(name)
}
