package api

// ForPerson returns the filter for a Find Next that a person gives, in a search whose filter is f. chosen is the filter
// that this person has asked for, if any. A person does not want repeats, but a script that shares the search does.
// So the search itself keeps the default, [Every].
func (f Filter) ForPerson(chosen Filter) Filter {
	if chosen == "" && f == Every {
		return Distinct
	}
	return f
}
