package recordfile

// OfProcess returns a record that has only the entries and the program of one process.
func (r *Record) OfProcess(process uint32) *Record {
	part := *r
	part.Entries, part.programs = nil, make([]*Program, len(r.programs))
	for _, e := range r.Entries {
		if e.Process == process {
			part.Entries = append(part.Entries, e)
			part.programs[e.Program] = r.programs[e.Program]
		}
	}
	return &part
}
