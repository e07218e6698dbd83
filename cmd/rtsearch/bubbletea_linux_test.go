package main

import (
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// bubbleTeaModule has one program, for each major version of Bubble Tea.
const bubbleTeaModule = "testdata/bubbletea"

// TestBubbleTeaInTmux searches a program in one tmux, and gives a plain run in another the same keys.
func TestBubbleTeaInTmux(t *testing.T) {
	if !*long {
		t.Skip("the test downloads and builds Bubble Tea, so it runs only under -long")
	}
	for _, version := range []string{"v1", "v2"} {
		binary := filepath.Join(t.TempDir(), "plain")
		build := exec.Command("go", "-C", bubbleTeaModule, "build", "-o", binary, "./"+version)
		build.Stderr = t.Output()
		must(t, build.Run())
		for screen, flag := range map[string]string{"alternate": "", "inline": "-inline"} {
			t.Run(version+"/"+screen, func(t *testing.T) {
				env := isolatedEnv(t, bubbleTeaModule)
				// On the screen this text has styles inside, and no value holds just these bytes.
				search := "rtsearch find 'Brewing sencha for 3 minutes' ./" + version + " -- " + flag
				searchBubbleTea(comparison{
					plain:    startInTmux(t, bubbleTeaModule, env, binary+" "+flag),
					searched: startInTmux(t, bubbleTeaModule, env, search),
				}, flag != "")
			})
		}
	}
}

// searchBubbleTea searches, pauses, reads a local, goes on and quits.
func searchBubbleTea(c comparison, inline bool) {
	p := c.searched
	c.expectSame(`Teas 80x24`)
	c.send("j")
	c.expectSame(`> sencha`)
	if inline { // The picture goes to the bottom of a screen that has scrolled.
		for i := range 30 {
			c.send("l")
			printed := fmt.Sprintf(`(logged sencha\s+){%d}`, i+1)
			p.expect(printed)
			c.expectSame(printed)
		}
	}

	c.send("b")
	p.expectPaused(`(?m)^menu/menu.go:34:9: match in \S+\.brew`)
	if inline {
		p.expect(`rooibos *\n *\nq quits *\nmenu/menu.go`) // the match is below the picture
	}
	p.send("locals\r")
	p.expectPaused(`(?m)^line = strings.Builder\("Brewing \\x1b\[1;32msencha\\x1b\[m"\)$`)
	p.send("continue\r")
	c.expectSame(`Brewing sencha for 3 minutes`)
	c.send("j")
	c.expectSame(`> 烏龍`)

	// The program never learns of this size, so it does not redraw.
	p.send(ctrlC)
	p.expectPaused(`Paused`)
	p.resize(30, 5)
	p.resize(80, 24)
	p.send("continue\r")
	c.expectSame(`> 烏龍`)

	p.send(ctrlC)
	p.expectPaused(`Paused`)
	p.resize(100, 20)
	c.plain.resize(100, 20)
	p.send("continue\r")
	c.expectSame(`Teas 100x20`)
	c.send("j")
	c.expectSame(`> rooibos`)

	p.send(ctrlC)
	p.expectPaused(`Paused`)
	p.send("quit\r")
	p.expect(`(?m)^\(rtsearch\) quit *\nexit code 0`)
	if modes := p.modes(); modes != shellModes {
		p.Errorf("after quit, the pane has %s", modes)
	}
	p.expect(`(?m)^line = .*\n\(rtsearch\) continue *$`) // the program has drawn over nothing of the prompt's
	c.plain.send("q")
	c.plain.expect(`exit code 0`)
}

// shellModes are the modes of a pane in which no full-screen program runs.
const shellModes = "alternate=0 cursor=1 mouse=0\n"

// expectPaused waits until the pane's text matches a pattern and ends with the prompt, on a screen fit for typing.
func (p pane) expectPaused(pattern string) {
	p.Helper()
	p.expect(pattern + `(?s:.*)\n\(rtsearch\)\s*\z`)
	if modes := p.modes(); modes != shellModes {
		p.Errorf("at the prompt, the pane has %s", modes)
	}
}

// A comparison is a program that is searched, and a plain run of it.
type comparison struct{ plain, searched pane }

func (c comparison) send(keys string) {
	c.plain.send(keys)
	c.searched.send(keys)
}

// expectSame waits until the plain run matches a pattern, and both panes have the same picture and modes.
func (c comparison) expectSame(pattern string) {
	c.searched.Helper()
	c.plain.expect(pattern)
	c.searched.await(func() error {
		got, want := c.searched.picture(), c.plain.picture()
		if len(want) == 0 || !slices.Equal(got, want) || c.searched.modes() != c.plain.modes() {
			return fmt.Errorf("the picture is\n%q\nbut the plain run has %s%q", got, c.plain.modes(), want)
		}
		return nil
	})
}

// picture returns the rows from the last title of the program on. Above them, an inline program has other output.
func (p pane) picture() []string {
	rows := p.styledRows()
	for i, row := range slices.Backward(rows) {
		if strings.Contains(row, "Teas ") {
			return rows[i:]
		}
	}
	return nil
}
