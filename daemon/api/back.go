package api

// BackParams say where to pause. The search takes the place of the daemon's query.
// It restarts the program if the pause has no [Pause.Trigger], unless the program was attached to.
type BackParams struct {
	// Pause defaults to the pause of an answer of [MethodBehind].
	Pause *Pause `json:"pause,omitempty"`
	// Answer is then the number of that answer, from 1. The default is [WhereResult.Next].
	Answer int `json:"answer,omitempty"`
	// Prepare does all but search: it sets the query, and holds a restarted program
	// before its first instruction. [MethodNext] then goes to the pause.
	Prepare bool `json:"prepare,omitempty"`
	Async   bool `json:"async,omitempty"` // as in [NextParams]
}

// A Pause is a search that pauses at an [Answer]: 'rtsearch find --at File:Line Text'. Text may be empty.
// The line is the answer's own if that line runs, and otherwise a line that uses the answer's words.
type Pause struct {
	File string `json:"file"`
	Line int    `json:"line"`
	Text string `json:"text"`
	// Failing and Template are as in [Query].
	Failing  bool `json:"failing,omitempty"`
	Template bool `json:"template,omitempty"`
	// Trigger is empty if the line will not run again unless the program is restarted.
	Trigger Trigger `json:"trigger,omitempty"`
	// Plan says what [MethodBack] does for the pause, as a phrase for people, such as "restarts the program, and pauses at a.go:7".
	Plan string `json:"plan,omitempty"`
	// Checksum is set under 'rtsearch exec'. It says which build of File is meant, so that [MethodBack] can follow the line into the next.
	Checksum string `json:"checksum,omitempty"`
	// Run is set if the line is in another run than the one that was asked. Only the daemon of that run takes the pause.
	Run *Run `json:"run,omitempty"`
}

// A Run is a run of another program, into which a text has led.
type Run struct {
	Name    string `json:"name"`   // as in its [Endpoint]
	Dir     string `json:"dir"`    // the absolute folder in which it was started
	Record  string `json:"record"` // as in [Program]
	Running bool   `json:"running"`
}

// CheckRecord returns an [*Error] if p has a Run, and the record at a path is not the record of that run.
func (p *Pause) CheckRecord(path string) error {
	if p.Run == nil || p.Run.Record == path {
		return nil
	}
	return Errorf(CodeState, "%s:%d is in another program, %s; search that program, in %s", p.File, p.Line, p.Run.Name, p.Run.Dir)
}

// Query returns the query of the search.
func (p *Pause) Query() Query {
	return Query{Text: p.Text, At: Line{File: p.File, Line: p.Line}, Failing: p.Failing, Template: p.Template}
}

// A Trigger says why a line will run again. Mostly it is something that has made the line run, and that a person can repeat.
type Trigger string

// The triggers. Later releases may add others.
const (
	ByRequest  Trigger = "request"  // a connection or a datagram
	ByKeyboard Trigger = "keyboard" // what was typed at the program's terminal
	Pending    Trigger = "pending"  // nothing has to be repeated, since the line has yet to run
)
