package cli

import (
	"cmp"
	"encoding/json"
	"fmt"
	"runtime"
	"runtime/debug"

	"github.com/spf13/cobra"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/instrument"
)

// release is the tag of a released executable, which .goreleaser.yaml has the linker set. It is empty in any other build.
var release string

func newVersionCommand() *cobra.Command {
	var asJSON bool
	cmd := &cobra.Command{
		Use:   "version",
		Short: "Print the versions of rtsearch, and of the Go and Delve in it",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			if asJSON {
				return json.NewEncoder(cmd.OutOrStdout()).Encode(readVersions())
			}
			_, err := fmt.Fprintln(cmd.OutOrStdout(), readVersions())
			return err
		},
	}
	cmd.Flags().BoolVar(&asJSON, "json", false, "write JSON instead of text")
	return cmd
}

// versions holds the versions of rtsearch and of its parts. As JSON, it is the "version" event.
type versions struct {
	Event    string `json:"event"`
	Version  string `json:"version"`
	Revision int    `json:"revision"`
	Go       string `json:"go"`
	NewestGo string `json:"newestGo"`
	Delve    string `json:"delve"`
}

// readVersions returns the versions that the go command has recorded in this executable.
func readVersions() versions {
	v := versions{
		Event: "version", Version: "unknown", Revision: api.Revision,
		Go: runtime.Version(), NewestGo: instrument.NewestGo(), Delve: "unknown",
	}
	if info, ok := debug.ReadBuildInfo(); ok {
		v.Version = cmp.Or(release, info.Main.Version)
		for _, module := range info.Deps {
			if module.Path == "github.com/go-delve/delve" {
				v.Delve = module.Version
			}
		}
	}
	return v
}

func (v versions) String() string {
	return fmt.Sprintf("rtsearch %s (%s %s/%s, Delve %s)", v.Version, v.Go, runtime.GOOS, runtime.GOARCH, v.Delve)
}
