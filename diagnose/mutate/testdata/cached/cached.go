package cached

var Value int

func Fill() { Value = 1 }
