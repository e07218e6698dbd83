// This file lets the muted lines and the query's line follow their text through the builds of a command.
//
// Processes of several builds can run at once. A muted line is numbered as in the engine's snapshot, which has the latest
// build of each file. The query's line is numbered as in the file that was on the disk when the user named the line.
// Each process is given the line numbers of its own build.

package engine

import (
	"crypto/sha256"
	"encoding/hex"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/source"
)

// versions holds the texts that builds have compiled, by path, the oldest first.
type versions map[string][]compiledFile

// maxVersions is how many texts of one file are kept.
const maxVersions = 16

// find returns the version of a file that has a checksum. Its text is empty if that is not known.
func (v versions) find(path string, sum checksum) compiledFile {
	for _, version := range v[path] {
		if version.sum == sum {
			return version
		}
	}
	return compiledFile{sum: sum}
}

// add is like find, but first tries to read an unknown text from the disk.
func (v versions) add(file site.File) compiledFile {
	version := v.find(file.Path, file.Sum)
	if version.text != "" {
		return version
	}
	version.text = readUnedited(file)
	if kept := v[file.Path]; version.text != "" {
		v[file.Path] = append(slices.Clone(kept[max(0, len(kept)+1-maxVersions):]), version)
	}
	return version
}

// inBuild returns the version of a file that a build has compiled. It reports false if the build has no such Go file.
func (v versions) inBuild(table *site.Table, path string) (compiledFile, bool) {
	for _, p := range table.Packages() {
		for _, file := range p.Files {
			if filepath.Base(file.Path) == filepath.Base(path) && (file.Path == path || source.Same(file.Path, path)) {
				return v.find(file.Path, file.Sum), true
			}
		}
	}
	return compiledFile{}, false
}

// followEdits brings the snapshot and the muted lines up to a build that the command runs.
func (e *Engine) followEdits(table *site.Table) {
	muted := e.State().Muted
	changed := make(snapshot)
	anyEdited := false
	for _, p := range table.Packages() {
		for _, file := range p.Files {
			old, known := e.snapshot[file.Path]
			if known && old.sum == file.Sum {
				continue
			}
			version := e.versions.add(file)
			// The build is an old one, or the user has saved again and another build is on its way. The mutes wait for that.
			hasMute := slices.ContainsFunc(muted, func(line api.Line) bool { return line.File == file.Path })
			if known && hasMute && table.Edited(file.Path) {
				continue
			}
			changed[file.Path] = version
			anyEdited = anyEdited || known
		}
	}
	if !anyEdited {
		maps.Copy(e.snapshot, changed)
		return
	}
	old := maps.Clone(e.snapshot)
	maps.Copy(e.snapshot, changed)
	muted, warnings := followMutes(muted, old, e.snapshot)
	e.session.NoteEdit(muted)
	e.publish(func(s *api.State) { s.Muted = muted })
	e.warn(e.command, warnings...)
}

// followVersion converts a line from one version of its file to another.
func followVersion(line api.Line, from, to compiledFile) (_ api.Line, found bool) {
	if from.sum == to.sum {
		return line, true
	}
	line.Line, found = source.FollowLine(from.text, to.text, line.Line)
	return line, found
}

// locateMute converts a muted line to the same line in a build.
func (e *Engine) locateMute(table *site.Table, line api.Line) (_ api.Line, found bool) {
	built, isGo := e.versions.inBuild(table, line.File)
	if !isGo {
		return line, true
	}
	return followVersion(line, e.snapshot[line.File], built)
}

// lineInSnapshot is the reverse of locateMute.
func (e *Engine) lineInSnapshot(table *site.Table, line api.Line) (api.Line, error) {
	built, isGo := e.versions.inBuild(table, line.File)
	if !isGo {
		return line, nil
	}
	followed, found := followVersion(line, built, e.snapshot[line.File])
	if !found {
		return line, api.Errorf(api.CodeInvalidParams, "%s:%d has been edited since this process was built", line.File, line.Line)
	}
	return followed, nil
}

// A queryAnchor ties the line of a command's query to the text in which the user has named it.
type queryAnchor struct {
	text   string // the file as it was then
	latest int    // the line's number in the latest build since then, or zero if there has been none
}

// anchorQuery notes the text that the line of a command's new query refers to. undo restores the anchor of the old query.
func (e *Engine) anchorQuery(at api.Line) (undo func()) {
	old := e.anchor
	if e.isCommand() {
		text, _ := os.ReadFile(at.File) // With no text, the line keeps its number in each build.
		e.anchor = queryAnchor{text: string(text)}
	}
	return func() { e.anchor = old }
}

// publishQueryLine tells the clients where a build has the line of the query, unless its file has been edited since.
func (e *Engine) publishQueryLine(table *site.Table) {
	q := e.State().Query
	if q == nil || q.At.Line == 0 {
		return
	}
	built, isGo := e.versions.inBuild(table, q.At.File)
	onDisk, _ := os.ReadFile(q.At.File) // A file that is gone counts as edited.
	if isGo && built.sum == sha256.Sum256(onDisk) {
		e.anchor.latest = e.locateQuery(table, q.At).Line
		e.publish(func(*api.State) {})
	}
}

// locateQuery converts the line of the query to the same line in a build. That is the line which the user is most
// likely to edit next. If it has changed, it keeps its distance from the nearest line above it that has not.
func (e *Engine) locateQuery(table *site.Table, line api.Line) api.Line {
	const maxDistance = 20
	built, _ := e.versions.inBuild(table, line.File)
	if built.text == "" || built.text == e.anchor.text {
		return line
	}
	for distance := range min(maxDistance, line.Line) {
		if number, found := source.FollowLine(e.anchor.text, built.text, line.Line-distance); found {
			return api.Line{File: line.File, Line: number + distance}
		}
	}
	return line
}

// followPause converts the query of a pause from the build that the checksum names, or else from the latest, to the
// file as it is on the disk. If the line has been edited since, the query is for its text on any line.
// A query with no text, as for an error, goes to the line that has taken the old line's place.
func (e *Engine) followPause(q api.Query, hexSum string) (api.Query, error) {
	built := e.snapshot[q.At.File]
	if sum, err := hex.DecodeString(hexSum); err == nil && len(sum) == sha256.Size {
		built = e.versions.find(q.At.File, checksum(sum))
	}
	text, err := os.ReadFile(q.At.File)
	if err != nil || built.sum == (checksum{}) {
		return q, nil //nolint:nilerr // The file is no Go source, or the query's own check reports that it is gone.
	}
	at, found := followVersion(q.At, built, compiledFile{sum: sha256.Sum256(text), text: string(text)})
	switch {
	case found:
		q.At = at
	case q.Text != "":
		q = api.Query{Text: q.Text}
	default:
		number, replaced := source.FollowEditedLine(built.text, string(text), q.At.Line)
		if !replaced {
			const format = "%s:%d has been rewritten or removed since that build; cause the text again, and ask for it"
			return q, api.Errorf(api.CodeInvalidParams, format, filepath.Base(q.At.File), q.At.Line)
		}
		q.At.Line = number
	}
	return q, nil
}
