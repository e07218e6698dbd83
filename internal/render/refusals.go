package render

import "github.com/rtsearch/rtsearch/internal/permit"

// refusals lists what the sandbox has kept a program from, with the flags that allow it.
func (t *Text) refusals(list []permit.Refusal) {
	if len(list) == 0 {
		return
	}
	t.printf("%s\n", t.paint(bold, "The sandbox has refused to let the program:"))
	for _, r := range list {
		flag := ""
		if r.Flag != "" {
			flag = "  " + t.paint(faint, "("+Escape(r.Remedy())+")")
		}
		t.printf("  %s%s\n", Escape(r.String()), flag)
	}
	if len(permit.OfKind(list, permit.Write)) > 0 {
		t.printf("  %s\n", t.paint(faint, "The program can change or remove anything in a folder that you allow."))
	}
	t.printf("\n")
}
