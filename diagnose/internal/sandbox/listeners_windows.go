package sandbox

func (b *Box) listenerAt(int, endpoint) listenerKind { return foreignListener }

func isAbstractNameTaken(string) bool { return false }
