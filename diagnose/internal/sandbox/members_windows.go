package sandbox

func (b *Box) belongsToRun(sender, target int) bool { return false }
