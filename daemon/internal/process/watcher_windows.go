package process

// A watcher has nothing to do on Windows, which itself ends a program when its debugger dies.
type watcher struct{}

func startWatcher(int, bool) *watcher { return nil }
func (*watcher) dismiss()             {}
func (*watcher) trigger()             {}
