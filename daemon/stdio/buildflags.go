package stdio

import (
	"context"
	"encoding/json"
	"flag"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/rtsearch/rtsearch/instrument"
	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/goenv"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// buildFlags holds arguments of go build. In JSON, it is a list, or a string in which quotes group words.
type buildFlags struct {
	list []string
	line string
}

func (f *buildFlags) UnmarshalJSON(data []byte) error {
	if json.Unmarshal(data, &f.line) == nil {
		return nil
	}
	return json.Unmarshal(data, (*stringList)(&f.list))
}

var (
	// word matches a word with its quotes, or else a quote that is not closed.
	word   = lazy.Regexp(`(?:[^\s'"]|'[^']*'|"[^"]*")+|['"]`)
	quoted = lazy.Regexp(`'([^']*)'|"([^"]*)"`)
)

// words returns the arguments one by one.
func (f *buildFlags) words() ([]string, error) {
	// An editor that splits an empty input gets one empty word.
	words := slices.DeleteFunc(slices.Clone(f.list), func(w string) bool { return w == "" })
	for _, w := range word().FindAllString(f.line, -1) {
		if w == `'` || w == `"` {
			return nil, fmt.Errorf("a %s is not closed", w)
		}
		words = append(words, quoted().ReplaceAllString(w, "$1$2"))
	}
	return words, nil
}

// These are the flags of go build that reach it through GOFLAGS: the ones that take no value, and the others.
var (
	goSwitches = strings.Fields("a asan buildvcs cover modcacherw msan trimpath v work x")
	goSettings = strings.Fields("asmflags buildmode compiler covermode coverpkg gcflags installsuffix mod modfile overlay p pgo pkgdir toolexec")
)

// applyTo changes the options of a build as the flags say.
func (f *buildFlags) applyTo(ctx context.Context, options *instrument.Options) error {
	words, err := f.words()
	if err != nil {
		return err
	}
	var passed []string
	pass := func(name string) func(string) error {
		return func(value string) error {
			quote := `'`
			if strings.Contains(value, `'`) {
				quote = `"`
			}
			passed = append(passed, quote+"-"+name+"="+value+quote)
			return nil
		}
	}
	set := flag.NewFlagSet("", flag.ContinueOnError)
	set.SetOutput(io.Discard)
	set.StringVar(&options.Tags, "tags", "", "")
	set.StringVar(&options.LDFlags, "ldflags", "", "")
	set.BoolVar(&options.Race, "race", false, "")
	set.Func("C", "", func(dir string) (err error) {
		options.Dir, err = resolveFolder(environ.PathIn(options.Dir, dir))
		return err
	})
	for _, name := range goSwitches {
		set.BoolFunc(name, "", pass(name))
	}
	for _, name := range goSettings {
		set.Func(name, "", pass(name))
	}
	if err := set.Parse(words); err != nil {
		if name, ok := strings.CutPrefix(err.Error(), "flag provided but not defined: "); ok {
			return fmt.Errorf("%s is not a flag of go build that rtsearch can use", name)
		}
		return err
	}
	if set.NArg() > 0 {
		return fmt.Errorf("%q is not a flag", set.Arg(0))
	}
	if len(passed) > 0 {
		options.Env = environ.With(options.Env, "GOFLAGS="+presentGoFlags(ctx, options)+" "+strings.Join(passed, " "))
	}
	return nil
}

// presentGoFlags returns the value of GOFLAGS, which may come from "go env -w". The build reports a go command that fails.
func presentGoFlags(ctx context.Context, options *instrument.Options) string {
	return goenv.Read(ctx, options.Dir, options.Env, "GOFLAGS")["GOFLAGS"]
}
