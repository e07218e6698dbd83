package source

import "strings"

// A Fit says how the source of a template relates to a text that it may have come from. A greater fit is better.
type Fit int

// The fits.
const (
	NoFit        Fit = iota
	FitsByChance     // the source is in the text, but is too short or too frequent there to have surely come from it
	FitsPart         // the text is a part of the source, which the program has put together
	FitsCut          // the source is a part of the text
	FitsWhole        // they are equal
)

// FindTemplate looks for the whole source of a template in a text, and returns its first offset there.
func FindTemplate(text, template string) (_ Fit, offset int) {
	before, after, found := strings.Cut(text, template)
	switch {
	case !found:
		return NoFit, 0
	case text == template:
		return FitsWhole, 0
	case standsOut(before, template, after) && !strings.Contains(after, template):
		return FitsCut, len(before)
	}
	return FitsByChance, len(before)
}

// standsOut reports whether a template that is found between two texts is unlikely to be there by chance.
func standsOut(before, template, after string) bool {
	// A shorter template, such as "{{.Name}}", may be a part of any other.
	const minDistinctive = 32
	isQuoted := strings.HasSuffix(before, ` "`) && strings.HasPrefix(after, `"`) // as a value in a configuration is
	return len(template) >= minDistinctive || isQuoted || strings.TrimSpace(before+after) == ""
}
