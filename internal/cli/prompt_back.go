package cli

// This file has the prompt's way from a text to its line: the mention of that line at a stop, and the command "back".

import (
	"context"
	"errors"
	"fmt"
	"strconv"
	"time"

	"github.com/rtsearch/rtsearch/daemon/api"
	"github.com/rtsearch/rtsearch/internal/render"
)

// mentionDelay is how long a stop waits for the line behind its text. A large
// record takes longer, and the line is then mentioned above the prompt when it is known.
const mentionDelay = 250 * time.Millisecond

// showStop shows a stop, and asks for the line behind its text.
func (p *prompt) showStop(ctx context.Context, stop *api.Stop) {
	p.stop = stop
	p.frame = stop.Focus
	p.out.Stop(stop)
	p.lateMention = nil
	if stop.Match == nil {
		return
	}
	p.answers, p.sought = nil, nil
	mention := make(chan string, 1)
	go func() {
		result, _ := p.behind(ctx) // 'back' reports the error
		mention <- p.formatMention(stop, result)
	}()
	if p.slowRecord {
		p.lateMention = mention
		return
	}
	select {
	case text := <-mention:
		p.out.Printf("%s", text)
	case <-time.After(mentionDelay):
		p.lateMention, p.slowRecord = mention, true
	}
}

// mentionLate writes the mention that showStop has not waited for, if that comes before ctx is done.
func (p *prompt) mentionLate(ctx context.Context) {
	select {
	case text := <-p.lateMention:
		p.console.Interject(text)
	case <-ctx.Done():
	}
}

// formatMention returns the lines that say where the text of a stop comes from, and what "back" would do. result may be nil.
func (p *prompt) formatMention(stop *api.Stop, result *api.WhereResult) (text string) {
	if result == nil || len(result.Answers) == 0 {
		return ""
	}
	hint := func(command string, a *api.Answer) string {
		return p.out.Paint(render.Faint, fmt.Sprintf("'%s' %s.", command, render.Escape(a.Pause.Plan))) + "\n"
	}
	text = p.out.FormatBehind(stop, &result.Answers[0])
	if result.Next > 0 {
		text += hint("back", &result.Answers[result.Next-1])
	}
	if result.Next == 1 && len(result.Answers) > 1 && stop.Birth != nil && stop.Birth.Place == result.Answers[1].Place {
		text += hint("back 2", &result.Answers[1])
	}
	return text
}

// behind returns the lines behind the text of the program's latest match.
func (c *connection) behind(ctx context.Context) (*api.WhereResult, error) {
	result := new(api.WhereResult)
	if err := c.Call(ctx, api.MethodBehind, nil, result); err != nil {
		return nil, err
	}
	return result, nil
}

// back pauses at an answer of the last "where", or else at an answer for the latest match.
func (p *prompt) back(ctx context.Context, argument string) error {
	number, err := parseAnswerNumber(argument)
	if err != nil {
		return err
	}
	result := p.answers
	if result == nil {
		untilCtrlC, release := withInterrupt(ctx)
		defer release()
		result, err = p.behind(untilCtrlC)
		if err != nil {
			return err
		}
	}
	chosen, err := result.Choose(number)
	if err != nil {
		return err
	}
	p.out.Hint("This " + chosen.Pause.Plan + ".")
	if err := p.request(ctx, api.MethodBack, api.BackParams{Pause: chosen.Pause, Async: true}); err != nil {
		return err
	}
	p.sought = chosen.Pause
	p.began, p.continued = time.Now(), false
	if chosen.Pause.Trigger == "" {
		p.began = time.Time{}
	}
	return nil
}

// parseAnswerNumber parses the argument of "back". No argument gives zero.
func parseAnswerNumber(argument string) (int, error) {
	if argument == "" {
		return 0, nil
	}
	number, err := strconv.Atoi(argument)
	if err != nil || number < 1 {
		return 0, errors.New("back takes the number of an answer, from 1, or nothing for the best")
	}
	return number, nil
}
