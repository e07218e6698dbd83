package main

import (
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"
)

func newVersionCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "version",
		Short: "Print the versions of rtsearch, and of the Go and Delve in it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			own, delve := versions()
			_, err := fmt.Fprintf(cmd.OutOrStdout(), "rtsearch %s (%s %s/%s, Delve %s)\n",
				own, runtime.Version(), runtime.GOOS, runtime.GOARCH, delve)
			return err
		},
	}
}

func versions() (own, delve string) {
	own, delve = "unknown", "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		own = info.Main.Version
		for _, module := range info.Deps {
			if module.Path == "github.com/go-delve/delve" {
				delve = module.Version
			}
		}
	}
	return own, delve
}
