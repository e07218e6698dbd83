// Package answer goes from a record and a text to the lines behind the text, best first.
//
// It goes by content, and not by data flow. So it follows a text through a channel, a database or another process,
// and can be fooled by a coincidence. There are four steps:
//
//  1. Index the record as passages: streams, values, files and constants, each folded as package shown
//     does it (index.go, streams.go, screen.go, constants.go, files.go).
//  2. Find the text in a passage (hit.go), or else the nearest text (near.go, align.go). That is a hit.
//  3. Look at what the program had before the hit (scene.go). Each passage that shares a part of the text (overlap.go) makes a
//     claim to it (claims*.go), and the strongest claims divide the text among them (divide.go).
//  4. Turn each part's claim into a line (stretch.go, source.go, templates.go, frames.go,
//     errors.go), and rank the lines by how many of the words they have chosen (tally.go, rank.go).
//
// A part that has come in a message or a row (arrival.go) may have been sent by another service (services.go, departure*.go,
// databases.go). Steps 3 and 4 are then repeated in that service, with the message as the hit (follow.go).
//
// The record of a command has a part for each rebuild, and the steps are taken in the latest that has the text (parts.go).
//
// For a paused program, the stop takes the place of step 2 (stop.go, birth.go). pause.go and trigger.go say how to pause at a line.
// result.go has the result, describe.go fills it in, and secrets.go keeps the program's secrets out of it.
package answer

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/internal/recordfile"
	"github.com/rtsearch/rtsearch/internal/shown"
)

// MaxText is the length in bytes of the longest text that can be asked for.
const MaxText = 16 << 10

// CheckText returns an error, for the user to read, if a text cannot be asked for.
func CheckText(text string) error {
	switch {
	case len(text) > MaxText:
		return fmt.Errorf("the text has %d bytes, and the limit is %d; paste a few lines of it", len(text), MaxText)
	case strings.TrimSpace(text) == "":
		return errors.New("the text is empty")
	case shown.Fold(text, shown.Terminal).Folded == "":
		return errors.New("the text has only white space, escape codes and the lines of boxes; paste some words with them")
	}
	return nil
}

// Where answers from the record at a path, to which a program may still be adding. Its errors are for the user to read.
func Where(path, text string) (*Result, error) {
	ix, hits, err := findInRecord(path, text)
	if err != nil {
		return nil, err
	}
	result := ix.answer(hits)
	result.Gaps = gaps(ix.Record)
	return result, nil
}

// findInRecord indexes the record at a path, and returns the hits of a text in it, the best first.
func findInRecord(path, text string) (*index, []hit, error) {
	if err := CheckText(text); err != nil {
		return nil, nil, err
	}
	r, err := recordfile.Read(path)
	if err != nil {
		return nil, nil, err
	}
	ix, hits := findInParts(newIndex(r), r.Parts[min(1, len(r.Parts)):], text)
	return ix, hits, nil
}

// maxAnswers is the greatest number of answers in a result.
const maxAnswers = 8

// answer explains the hits, of which the first is the best, and merges their answers.
func (ix *index) answer(hits []hit) *Result {
	result := new(Result)
	var all []candidate
	for i := range hits {
		all = append(all, ix.explain(&hits[i])...)
	}
	all = rankCandidates(all)
	for _, c := range all[:min(len(all), maxAnswers)] {
		result.Answers = append(result.Answers, c.Answer)
	}
	if len(all) > 0 {
		best := all[0].scene
		result.Output = best.output()
		result.Difference = best.difference()
		// Where the first answer is exact, a text that only resembles it is no candidate.
		result.Answers = slices.DeleteFunc(result.Answers, func(a Answer) bool { return a.Near && !all[0].Near })
	}
	return result
}

// gaps returns the value of [Result.Gaps].
func gaps(r *recordfile.Record) (sentences []string) {
	if r.Processes == 0 {
		sentences = append(sentences, "No process has joined the record.")
	}
	if r.Processes == 0 && len(r.Parts) == 1 {
		sentences = append(sentences, "The command has started no Go program that it has built, and none from 'rtsearch build'.")
	}
	if kept := len(r.Parts); kept > 0 && kept < r.Parts[0].Number {
		const format = "The command has been through %d builds or groups of binaries, and the record has only %d of the latest."
		sentences = append(sentences, fmt.Sprintf(format, r.Parts[0].Number, kept))
	}
	if r.DiskWasFull {
		sentences = append(sentences, "The record's disk was full, so anything may be missing from it.")
	}
	if r.LacksProcesses {
		sentences = append(sentences, "The run had too many different executables, so some of them were not recorded.")
	}
	if r.LacksFrames {
		sentences = append(sentences, "The run has reached more code than the record can name, so some stacks are incomplete.")
	}
	if r.LacksOutput {
		sentences = append(sentences, "The program wrote more than the record holds, so older output from its busiest lines was dropped.")
	}
	if r.LacksValues {
		sentences = append(sentences, "Some values in memory were dropped, because they were very many or very long.")
	}
	return sentences
}
