package rewrite

import (
	"go/types"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/agent"
)

// mediumOf returns where a function goes outside the program, or zero.
func mediumOf(f *types.Func) agent.Medium {
	if f.Pkg() == nil {
		return 0
	}
	path, isMethod := f.Pkg().Path(), f.Signature().Recv() != nil
	named := func(names ...string) bool { return slices.Contains(names, strings.TrimSuffix(f.Name(), "Context")) }
	switch {
	case (path == "database/sql" || strings.HasPrefix(path, "github.com/jackc/pgx/")) && named("Query", "QueryRow", "Exec", "Begin", "BeginTx", "Commit"):
		return agent.Database
	case path == "net/http" && named("Get", "Head", "Post", "PostForm", "Do") && !strings.Contains(f.FullName(), "Header"):
		return agent.Web
	case path == "net" && named("Dial", "DialTimeout"):
		return agent.Network
	case path == "os" && !isMethod && named("Open", "OpenFile", "Create", "CreateTemp", "ReadFile", "WriteFile", "ReadDir", "Stat", "Mkdir", "MkdirAll", "Remove", "Rename"):
		return agent.FileSystem
	}
	return 0
}
