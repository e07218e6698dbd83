package session

import "github.com/go-delve/delve/pkg/proc"

// addPlugins extends the site table, and the search, to the plugins that the program has loaded.
// While a search is armed, the program stops at the trap before it runs any code of a new plugin.
func (s *Session) addPlugins(target *proc.Target) error {
	tables, err := s.agent.NewPlugins(target)
	if err != nil || len(tables) == 0 {
		return err
	}
	for _, table := range tables {
		if err := s.binary.Table.Add(table); err != nil {
			return err
		}
	}
	if s.search == nil || s.search.lineWatch != nil {
		return nil
	}
	s.search.constants, err = s.binary.Table.Constants(s.search.query.Match)
	s.search.armed = false
	return err
}

// addEarlierPlugins is like addPlugins, but takes the debugger's lock itself. It finds the plugins
// that a program had loaded before the debugger attached to it.
func (s *Session) addEarlierPlugins() error {
	if s.process.Ended() {
		return nil
	}
	target, unlock := s.process.Lock()
	defer unlock()
	return s.addPlugins(target)
}
