package render

import (
	"github.com/rtsearch/rtsearch/internal/permit"
	"github.com/rtsearch/rtsearch/internal/shell"
)

// refusals lists what the sandbox has kept a program from, with the flags that allow it.
func (t *Text) refusals(list []permit.Refusal) {
	if len(list) == 0 {
		return
	}
	t.printf("%s\n", t.paint(bold, "The sandbox has refused to let the program:"))
	for _, r := range list {
		flag := ""
		if r.Flag != "" {
			flag = "  " + t.paint(faint, "("+Escape(shell.Join(r.Flag))+" allows that)")
		}
		t.printf("  %s%s\n", Escape(r.String()), flag)
	}
	t.printf("\n")
}
