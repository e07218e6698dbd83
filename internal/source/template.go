package source

import "strings"

// TemplateOffset takes an offset in the output of a template's text node, and returns the offset of the same byte
// in source, which starts with the node. The two differ because package html/template takes the comments
// out of a node, and escapes a stray "<". It reports false if output cannot have come from source.
func TemplateOffset(source, output string, offset int) (_ int, ok bool) {
	s, o := 0, 0
	for o <= offset && o < len(output) && s < len(source) {
		comment, escape := droppedComment(source[s:], output[o:]), addedEscape(source[s:], output[o:])
		switch {
		case comment > 0:
			s += comment
			// In a script or a style sheet, a space or a line end takes the place of a comment.
			if strings.HasSuffix(source[:s], "*/") && isSpace(output[o]) {
				o++
			}
		case escape > 0 && o+escape > offset, escape == 0 && source[s] == output[o] && o == offset:
			return s, true
		case escape > 0:
			s, o = s+1, o+escape
		case source[s] == output[o]:
			s, o = s+1, o+1
		default:
			return 0, false
		}
	}
	return s, o > offset
}

func isSpace(c byte) bool { return c == ' ' || c == '\n' }

// comments lists the delimiters of the comments of HTML, CSS and JavaScript.
var comments = []struct{ open, close string }{{"<!--", "-->"}, {"/*", "*/"}, {"//", "\n"}}

// droppedComment returns the length of the comment that source starts with and output does not, or else 0.
func droppedComment(source, output string) int {
	for _, c := range comments {
		if !strings.HasPrefix(source, c.open) || strings.HasPrefix(output, c.open) {
			continue
		}
		body, _, closed := strings.Cut(source[len(c.open):], c.close)
		if c.close == "\n" { // the line end stays
			return len(c.open) + len(strings.TrimSuffix(body, "\r"))
		}
		if !closed {
			return len(c.open) + len(body)
		}
		return len(c.open) + len(body) + len(c.close)
	}
	return 0
}

// addedEscape returns the length of the escape that output starts with in the place of a "<" in source, or else 0.
func addedEscape(source, output string) int {
	for _, escape := range []string{"&lt;", `\x3C`} {
		if source[0] == '<' && strings.HasPrefix(output, escape) {
			return len(escape)
		}
	}
	return 0
}
