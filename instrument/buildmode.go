package instrument

import (
	"cmp"
	"errors"
	"fmt"
)

// pluginMode is the value of -buildmode for a plugin.
const pluginMode = "plugin"

// chooseMode sets the build mode, from the options or else from GOFLAGS.
// It returns an error for a mode whose result rtsearch cannot search.
func (b *builder) chooseMode() error {
	b.mode = cmp.Or(b.BuildMode, b.settings.Value("buildmode"), "default")
	switch b.mode {
	case "default", "exe", "pie":
	case pluginMode:
		if b.Test {
			return errors.New("tests cannot be built as a plugin")
		}
		if b.BuildMode != pluginMode && !b.Standalone {
			return errors.New("GOFLAGS has -buildmode=plugin, and a plugin cannot be run; " +
				"name the program that loads it, without that flag")
		}
	case "archive", "c-archive", "c-shared", "shared":
		return fmt.Errorf("the build mode %s makes a library, and rtsearch can search only a Go program and its plugins; "+
			"use exe, pie or plugin", b.mode)
	default:
		return fmt.Errorf("there is no build mode %q; use exe, pie or plugin", b.mode)
	}
	if b.BuildMode != "" {
		b.runner.Flags = append(b.runner.Flags, "-buildmode="+b.mode)
	}
	return nil
}
