package stdio

import (
	"errors"
	"fmt"
	"os"
	"strings"

	"github.com/rtsearch/rtsearch/internal/environ"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// environment returns this process's environment with the variables of "envFile", and then those of "env".
// It returns nil if there are none. The names of the files start at dir.
func (c *LaunchFields) environment(dir string) ([]string, error) {
	var env []string
	for _, file := range c.EnvFile {
		text, err := os.ReadFile(environ.PathIn(dir, file))
		if err == nil {
			env, err = withEnvFile(env, string(text))
		}
		if err != nil {
			return nil, fmt.Errorf(`bad configuration: in "envFile": %w`, err)
		}
	}
	set := make(map[string]string)
	for name, value := range c.Env {
		if value == nil {
			env = environ.Without(env, name)
		} else {
			set[name] = *value
		}
	}
	return environ.WithMap(env, set)
}

var (
	assignment = lazy.Regexp(`(?m)^[ \t]*(?:export[ \t]+)?([\w.-]+)[ \t]*=(.*)$`)
	reference  = lazy.Regexp(`\\\$|\$\{[A-Za-z]\w*\}`)
)

// withEnvFile adds the variables of a file to env. The rules are the same as in go-config-syntax.ts of the VS Code extension:
// a # within a line is part of the value, ${NAME} is expanded, and a line that assigns nothing is ignored.
func withEnvFile(env []string, text string) ([]string, error) {
	if strings.Contains(text, "\x00") { // NUL bytes usually mean that the file was saved as UTF-16.
		return nil, errors.New("the file is not UTF-8")
	}
	expand := func(found string) string {
		if found == `\$` {
			return "$"
		}
		return environ.Get(env, strings.Trim(found, "${}"))
	}
	for _, groups := range assignment().FindAllStringSubmatch(strings.TrimPrefix(text, "\uFEFF"), -1) {
		value := strings.TrimSpace(groups[2])
		switch last := len(value) - 1; {
		case last < 1 || value[0] != value[last]:
		case value[0] == '"':
			value = strings.ReplaceAll(value[1:last], `\n`, "\n")
		case value[0] == '\'':
			value = value[1:last]
		}
		env = environ.With(env, groups[1]+"="+reference().ReplaceAllStringFunc(value, expand))
	}
	return env, nil
}
