package advice

import (
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// maxChildNames is how many executables are named for one reason.
const maxChildNames = 5

// describeUnsearched returns a sentence for each reason why child processes were not searched.
func describeUnsearched(children []api.UnsearchedChild) (sentences []string) {
	var reasons []string
	names := make(map[string][]string) // by reason
	for _, child := range children {
		if names[child.Reason] == nil {
			reasons = append(reasons, child.Reason)
		}
		if name := filepath.Base(child.Path); !slices.Contains(names[child.Reason], name) {
			names[child.Reason] = append(names[child.Reason], name)
		}
	}
	for _, reason := range reasons {
		all := names[reason]
		listed := render.Listed(len(all), maxChildNames)
		list := strings.Join(all[:listed], ", ")
		if listed < len(all) {
			list += fmt.Sprintf(" and %d more", len(all)-listed)
		}
		sentences = append(sentences, render.Escape(fmt.Sprintf("The program ran %s, which could not be searched: %s.", list, reason)))
	}
	return sentences
}
