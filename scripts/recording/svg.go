package main

// This file draws the frames below each other, like a strip of film, which a CSS animation moves past the
// picture's window. It needs no script, so GitHub plays it.

import (
	"fmt"
	"html"
	"strings"
	"time"

	uv "github.com/charmbracelet/ultraviolet"
	"github.com/charmbracelet/x/ansi"
)

// These sizes are in pixels.
const (
	cellWidth  = 8.4
	cellHeight = 18
	margin     = 14
	width      = columns*cellWidth + 2*margin
	height     = rows*cellHeight + 2*margin
)

const (
	background = "#16191f"
	foreground = "#d8dce3"
)

// palette has the eight basic colours of a terminal. Their bright forms are drawn alike.
var palette = [8]string{"#7b8290", "#f27b7b", "#86d38a", "#ecc56c", "#7cb3f5", "#d195ee", "#66d0dc", foreground}

// animate returns an SVG that plays the frames in a loop. It shows the frame poster to a reader who wants no motion.
func animate(frames []frame, poster int) string {
	var total time.Duration
	for _, f := range frames {
		total += f.duration
	}
	var keyframes, definitions, strip strings.Builder
	var elapsed time.Duration
	ids := make(map[string]int) // Most rows are in many frames, so each is defined once.
	for i, f := range frames {
		fmt.Fprintf(&keyframes, "%.2f%%{transform:translateY(%dpx)}", 100*elapsed.Seconds()/total.Seconds(), -i*height)
		elapsed += f.duration
		for y, cells := range f.cells {
			row := drawRow(cells[:])
			if row == "" {
				continue
			}
			if ids[row] == 0 {
				ids[row] = len(ids) + 1
				fmt.Fprintf(&definitions, "<g id=\"r%d\">%s</g>\n", ids[row], row)
			}
			fmt.Fprintf(&strip, `<use href="#r%d" y="%d"/>`, ids[row], i*height+margin+(y+1)*cellHeight-4)
		}
		strip.WriteString("\n")
	}
	fmt.Fprintf(&keyframes, "100%%{transform:translateY(%dpx)}", -(len(frames)-1)*height)

	return fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="%[1]v" height="%[2]d" viewBox="0 0 %[1]v %[2]d" xml:space="preserve">
<style>
text{font:14px ui-monospace,Menlo,Consolas,"DejaVu Sans Mono",monospace;white-space:pre}
.bold{font-weight:bold}.faint{opacity:.6}
#strip{transform:translateY(%[3]dpx)}
@media (prefers-reduced-motion:no-preference){#strip{animation:play %.2[4]fs step-end infinite}}
@keyframes play{%[5]s}
</style>
<defs>
%[6]s</defs>
<rect width="100%%" height="100%%" rx="8" fill="%[7]s"/>
<g id="strip" fill="%[8]s">
%[9]s</g>
</svg>
`, width, height, -poster*height, total.Seconds(), &keyframes, &definitions, background, foreground, &strip)
}

// drawRow returns an element for each run of cells with one style.
func drawRow(cells []uv.Cell) string {
	var row strings.Builder
	for x := 0; x < len(cells); {
		start, style := x, cells[x].Style
		var text strings.Builder
		for ; x < len(cells) && cells[x].Style.Equal(&style); x++ {
			text.WriteString(cells[x].Content)
		}
		// The stated length keeps the columns aligned in whichever font the reader has.
		if shown := strings.TrimRight(text.String(), " "); shown != "" {
			fmt.Fprintf(&row, `<text x="%.1f" textLength="%.1f"%s>%s</text>`, margin+float64(start)*cellWidth,
				float64(ansi.StringWidth(shown))*cellWidth, attributes(style), html.EscapeString(shown))
		}
	}
	return row.String()
}

func attributes(style uv.Style) string {
	var text string
	if color, ok := style.Fg.(ansi.BasicColor); ok {
		text = fmt.Sprintf(` fill="%s"`, palette[color%8])
	}
	switch {
	case style.Attrs&uv.AttrBold != 0:
		text += ` class="bold"`
	case style.Attrs&uv.AttrFaint != 0:
		text += ` class="faint"`
	}
	return text
}
