package rt

// SplitCommandLine returns the arguments in a command line of Windows, as os.Args will have them.
//
// Blanks divide the arguments, except between quotes. Backslashes are special only before a quote: each
// pair then stands for one, and an odd one makes the quote a part of the argument. So does a quote that
// follows a closing quote at once.
func SplitCommandLine(line string) (args []string) {
	var arg []byte
	inArgument, quoted := false, false
	backslashes := 0 // how many came just before
	for i := 0; i < len(line); i++ {
		c := line[i]
		if (c == ' ' || c == '\t') && !quoted {
			if inArgument {
				args = append(args, string(arg))
			}
			arg, inArgument, backslashes = arg[:0], false, 0
			continue
		}
		inArgument = true
		if c == '"' {
			arg = arg[:len(arg)-(backslashes+1)/2]
		}
		switch {
		case c != '"' || backslashes%2 == 1:
			arg = append(arg, c)
		case quoted && HasPrefix(line[i+1:], `"`):
			arg, quoted = append(arg, c), false
			i++
		default:
			quoted = !quoted
		}
		backslashes++
		if c != '\\' {
			backslashes = 0
		}
	}
	if inArgument {
		args = append(args, string(arg))
	}
	return args
}
