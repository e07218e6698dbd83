package cli

import "github.com/spf13/cobra"

// Commands returns the tree of all commands, from which a release makes its man page and its completions.
// It includes the commands "help" and "completion", which cobra adds only when it runs a command line.
func Commands() *cobra.Command {
	root := newRootCommand()
	root.InitDefaultHelpCmd()
	root.InitDefaultCompletionCmd()
	return root
}
