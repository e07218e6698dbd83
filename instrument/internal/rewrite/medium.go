package rewrite

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent/rt"
)

// mediumOf returns where a function goes outside the program, or zero.
func mediumOf(f *types.Func) rt.Backend {
	if f.Pkg() == nil {
		return 0
	}
	path, isMethod := f.Pkg().Path(), f.Signature().Recv() != nil
	named := func(names ...string) bool { return slices.Contains(names, strings.TrimSuffix(f.Name(), "Context")) }
	switch {
	case (path == "database/sql" || strings.HasPrefix(path, "github.com/jackc/pgx/")) && named("Query", "QueryRow", "Exec", "Begin", "BeginTx", "Commit"):
		return rt.Database
	case path == "net/http" && named("Get", "Head", "Post", "PostForm", "Do") && !strings.Contains(f.FullName(), "Header"):
		return rt.Web
	case path == "net" && named("Dial", "DialTimeout"):
		return rt.Network
	case path == "os" && !isMethod && named("Open", "OpenFile", "Create", "CreateTemp", "ReadFile", "WriteFile", "ReadDir", "Stat", "Mkdir", "MkdirAll", "Remove", "Rename"):
		return rt.FileSystem
	}
	return 0
}
