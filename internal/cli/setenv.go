package cli

import (
	"os"
	"strings"
)

// adopt gives this process the folder and the environment of inv, which the program of a daemon inherits.
func (inv invocation) adopt() error {
	if inv.dir != "" {
		if err := os.Chdir(inv.dir); err != nil {
			return err
		}
	}
	return setenv(inv.env)
}

// setenv sets variables in this process, so that the program of a daemon inherits them.
func setenv(variables []string) error {
	for _, variable := range variables {
		name, value, _ := strings.Cut(variable, "=")
		if name == "" { // Windows has entries such as "=C:"
			continue
		}
		if err := os.Setenv(name, value); err != nil {
			return err
		}
	}
	return nil
}
