package cli

import (
	"github.com/spf13/pflag"

	"github.com/rtsearch/rtsearch/internal/permit"
)

// addPermitFlags adds the flags that open the sandbox.
func addPermitFlags(flags *pflag.FlagSet, set *permit.Set) {
	flags.StringArrayVar(&set.Write, permit.WriteFlag, nil, "let the program write to `FOLDER`; repeatable")
	flags.StringSliceVar(&set.Connect, permit.ConnectFlag, nil, "let the program connect to `HOST`, HOST:PORT or the path of a socket; repeatable")
}
