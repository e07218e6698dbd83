package streams

import (
	"fmt"
	"io"
	"os"
	"os/signal"
	"testing"
)

// TestStreams passes under "go test .", whether or not that runs at a terminal.
func TestStreams(t *testing.T) {
	for _, stream := range []*os.File{os.Stdout, os.Stderr} {
		if info, err := stream.Stat(); err != nil || info.Mode()&os.ModeNamedPipe == 0 {
			t.Errorf("%s is no pipe", stream.Name())
		}
	}
	if input, err := io.ReadAll(os.Stdin); len(input) > 0 || err != nil {
		t.Errorf("the input is %q, %v", input, err)
	}
	fmt.Println("first")
	fmt.Fprintln(os.Stderr, "second")
	fmt.Println("third", 3)

	if os.Getenv("AWAIT_CTRL_C") != "" {
		interrupts := make(chan os.Signal, 1)
		signal.Notify(interrupts, os.Interrupt)
		fmt.Println("waiting")
		<-interrupts
	}
}
