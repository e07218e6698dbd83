package process

// A watcher has nothing to do on Windows. When this process dies, the system kills
// a program that was launched, and a program that was attached to sees that its debugger is gone.
type watcher struct{}

func startWatcher(int, bool) *watcher { return nil }
func (*watcher) dismiss()             {}
func (*watcher) trigger()             {}
