package advice

// This file suggests changes to a search.

import (
	"regexp"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/cli/answers"
	"github.com/rtsearch/rtsearch/internal/lazy"
	"github.com/rtsearch/rtsearch/internal/render"
)

// Tips returns a sentence for each change to the search that could make it succeed, given what is known of the run.
func (m *Miss) Tips() (tips []string) {
	if m.Query.At.Line != 0 || m.NoProcess {
		return nil
	}
	unknown := m.Result == nil
	mayHavePassed := unknown || m.WasShown() && !m.wasShownEarlier()
	onlyCaseDiffers := !unknown && answers.Differs(m.Result) && strings.EqualFold(answers.Nearest(m.Result), m.Query.Exact())
	// A shortcut can only lose a text that stays in memory. The hook of a write would have seen any other.
	mayBeInMemory := !unknown && mayHavePassed && m.Result.Output == nil
	mayBeInDependency := unknown || mayHavePassed && (m.Result.Answers[0].Outside || m.Result.Answers[0].Kind == api.KindWritten)
	for _, tip := range []struct {
		applies bool
		text    string
		// forAgent is the text for an agent. It is empty if the tools have no way to follow the tip.
		forAgent string
	}{
		{!m.WasShown() && !m.Query.Regexp && looksLikePattern(m.Query.Exact()), "-E, if the text is meant as a regular expression", "regexp true, if the text is meant as a regular expression"},
		{mayHavePassed && m.Query.Fixed, "without -F, to allow for colours, markup and escapes", ""},
		{unknown, "a shorter piece of it, since its parts may be written separately", "a shorter text"},
		{onlyCaseDiffers && !m.Query.IgnoreCase, "-i, to ignore case", "ignoreCase true"},
		{mayHavePassed && m.Query.WholeWord, "without -w, to match inside words", ""},
		{mayHavePassed && m.Filter == api.Origin, "--stop every, to see more than origins", "without stop, to see more than origins"},
		{mayHavePassed && m.Muted, "'unmute', to search the muted lines too", ""},
		{mayBeInDependency && !m.Scoped, "starting the program with --scope PATTERN or --scope all, to search dependencies too", "start with scope, to search dependencies too"},
		{mayBeInMemory && !m.Query.NoShortcuts, "--exact, if another process or a C thread writes it into a long buffer", ""},
		{!m.WasShown() && m.Timeout > 0, "a longer --timeout", ""},
		{!m.WasShown() && m.Unprobed > 0, "'rtsearch sites', to see the " + render.Count(m.Unprobed, "site") + " with no probe", ""},
	} {
		if m.ForAgent {
			tip.text = tip.forAgent
		}
		if tip.applies && tip.text != "" {
			tips = append(tips, "Try "+tip.text+".")
		}
	}
	return tips
}

// patternSyntax matches what is common in regular expressions and rare in other text. A lone dot, bracket or bar is not.
var patternSyntax = lazy.Regexp(`\.[*+]|\\[bdswDSW.(\[]|\[\^?(\w-\w)+\]|\][*+]|\w\|\w|\(\?[i:]|^\^\w|\w\$$`)

// looksLikePattern reports whether a text may be meant as a regular expression.
func looksLikePattern(text string) bool {
	_, err := regexp.Compile(text)
	return err == nil && patternSyntax().MatchString(text)
}
