package render

import "github.com/rtsearch/rtsearch/internal/permit"

// Refusals lists the actions that the sandbox has refused, with the flags that would allow them.
func (t *Text) Refusals(list []permit.Refusal) {
	if len(list) == 0 {
		return
	}
	t.Println(Bold, "The sandbox has refused to let the program:")
	for _, r := range list {
		flag := ""
		if r.Flag != "" {
			flag = "  " + t.Paint(Faint, "("+Escape(r.Remedy())+")")
		}
		t.Printf("  %s%s\n", Escape(r.String()), flag)
	}
	if len(permit.OfKind(list, permit.Write, permit.Start)) > 0 {
		t.Printf("  %s\n", t.Paint(Faint, "The program can change or remove anything in a folder that you allow."))
	}
	t.Printf("\n")
}
