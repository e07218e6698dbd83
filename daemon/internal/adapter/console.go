// This file has the commands of the debug console, which work in an editor that has no extension.

package adapter

import (
	"errors"
	"regexp"
	"strconv"
	"strings"

	"github.com/google/go-dap"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/lazy"
)

// consoleCommands has a pattern for each command. Its group is the command's argument.
var consoleCommands = []struct {
	pattern func() *regexp.Regexp
	perform func(a *adapter, argument string) (body any, _ error)
}{
	{lazy.Regexp(`(?s)^\s*/(.*)$`), (*adapter).searchFromConsole},
	{lazy.Regexp(`^\s*<\s*(\d{0,3})\s*$`), (*adapter).backFromConsole},
	{lazy.Regexp(`(?s)^\s*where\s+(\S.*)$`), (*adapter).whereFromConsole},
}

// evaluateInput handles "evaluate". Commands count only in the console, because an editor repeats a watch at each stop.
func (a *adapter) evaluateInput(arguments dap.EvaluateArguments) (any, error) {
	if !a.client.isConsole(arguments.Context) {
		return a.evaluate(arguments)
	}
	for _, command := range consoleCommands {
		if groups := command.pattern().FindStringSubmatch(arguments.Expression); groups != nil {
			return command.perform(a, groups[1])
		}
	}
	body, err := a.evaluate(arguments)
	if err != nil && strings.TrimSpace(arguments.Expression) == "where" { // The program has no variable of that name.
		return nil, errors.New("where needs a text that the program has shown: where TEXT")
	}
	return body, err
}

// searchFromConsole serves "/TEXT" and "/".
func (a *adapter) searchFromConsole(text string) (any, error) {
	var err error
	if text == "" {
		_, err = a.engine.Next(a.engine.State().Filter.ForPerson(a.launchArgs.Filter))
	} else {
		_, err = a.engine.Find(api.Query{Text: text}, "")
	}
	return dap.EvaluateResponseBody{Result: "searching"}, err
}

// backFromConsole serves "<" and "< N". It pauses at an answer of the last "where", or else at an answer for the latest match.
func (a *adapter) backFromConsole(digits string) (any, error) {
	number, _ := strconv.Atoi(digits) // No digits make zero, which is the default answer.
	goBack := func(pause *api.Pause) (any, error) {
		_, err := a.engine.Back(api.BackParams{Pause: pause})
		return dap.EvaluateResponseBody{Result: "this " + pause.Plan}, err
	}
	asked := a.lastWhere.Load()
	if asked == nil || asked.match != a.engine.LatestMatch() {
		return a.afterChoosingPause(number, goBack), nil
	}
	chosen, err := asked.result.Choose(max(number, 1))
	if err != nil {
		return nil, err
	}
	return goBack(chosen.Pause)
}
