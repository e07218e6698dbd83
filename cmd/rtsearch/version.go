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
			_, err := fmt.Fprintln(cmd.OutOrStdout(), version())
			return err
		},
	}
}

func version() string {
	own, delve := "unknown", "unknown"
	if info, ok := debug.ReadBuildInfo(); ok {
		own = info.Main.Version
		for _, module := range info.Deps {
			if module.Path == "github.com/go-delve/delve" {
				delve = module.Version
			}
		}
	}
	return fmt.Sprintf("rtsearch %s (%s %s/%s, Delve %s)", own, runtime.Version(), runtime.GOOS, runtime.GOARCH, delve)
}
