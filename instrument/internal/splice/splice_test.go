package splice

import "testing"

func TestApply(t *testing.T) {
	const src = "abcd"
	for _, test := range []struct {
		name string
		edit func(*List)
		want string
	}{
		{"no edits", func(*List) {}, src},
		{"insertions keep their order", func(l *List) {
			l.Insert(4, "3")
			l.Insert(0, "1")
			l.Insert(0, "2")
		}, "12abcd3"},
		{"adjacent replacements", func(l *List) {
			l.Replace(2, 4, "")
			l.Replace(1, 2, "XY")
		}, "aXY"},
		{"insertions beside a replacement", func(l *List) {
			l.Insert(3, ">")
			l.Replace(1, 3, "X")
			l.Insert(1, "<")
		}, "a<X>d"},
		{"a longer range is outside, whatever its layer", func(l *List) {
			l.Wrap(1, 2, 1, "(", ")")
			l.Wrap(1, 3, 0, "[", "]")
		}, "a[(b)c]d"},
		{"a higher layer is outside", func(l *List) {
			l.Wrap(1, 3, 0, "(", ")")
			l.Wrap(1, 3, 1, "[", "]")
		}, "a[(bc)]d"},
		{"the first edit of a layer is outside", func(l *List) {
			l.Wrap(1, 3, 0, "(", ")")
			l.Wrap(1, 3, 0, "[", "]")
		}, "a([bc])d"},
		{"an insertion goes between two ranges", func(l *List) {
			l.Wrap(0, 2, 0, "(", ")")
			l.Wrap(2, 4, 0, "[", "]")
			l.Insert(2, "-")
		}, "(ab)-[cd]"},
		{"a replacement within a range", func(l *List) {
			l.Replace(1, 2, ",")
			l.Wrap(0, 3, 0, "f(", ")")
		}, "f(a,c)d"},
	} {
		t.Run(test.name, func(t *testing.T) {
			var edits List
			test.edit(&edits)
			if got := string(edits.Apply([]byte(src))); got != test.want {
				t.Errorf("got %q, want %q", got, test.want)
			}
		})
	}
}
