package library

import (
	"os"
	"sync"
)

func Size(path string) int64 {
	info, _ := os.Stat(path)
	return info.Size() // want panic file-
}

func Read(path string) ([]byte, error) { return os.ReadFile(path) }

var mu sync.Mutex

func Touch(path string) {
	mu.Lock() // want hang file-
	if _, err := os.Stat(path); err == nil {
		mu.Unlock()
	}
}

func Background(path string) {
	done := make(chan bool)
	go func() {
		if _, err := os.ReadDir(path); err != nil {
			panic(err) // want panic file-
		}
		close(done)
	}()
	<-done
}

func Safe(list []int) int {
	defer func() { recover() }()
	return list[0]
}

func Untested() { os.Remove("nothing") }
