package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"strconv"
	"strings"
)

var errFull = errors.New("no shelf has room")

type weightError struct{ kilos, limit int }

func (e weightError) Error() string {
	return fmt.Sprintf("%d kilos are over the limit of %d", e.kilos, e.limit)
}

// A retryable adds nothing to the text of its error.
type retryable struct{ error }

func shelve(height int) error {
	if height > 100 {
		return errFull // too high
	}
	if height > 10 {
		return errFull // no gap
	}
	return nil
}

func weigh(kilos int) error {
	if kilos > 900 {
		return weightError{kilos, 900}
	}
	return weightError{kilos, 50}
}

func readLabel(path string) error {
	if _, err := os.Stat("."); err != nil {
		return err
	}
	_, err := os.ReadFile(path)
	if err != nil {
		return retryable{err}
	}
	return nil
}

func readTwice() error {
	if _, err := io.ReadFull(strings.NewReader("ab"), make([]byte, 2)); err != nil {
		return err
	}
	if _, err := io.ReadFull(strings.NewReader("a"), make([]byte, 2)); err != nil {
		return err
	}
	return nil
}

func failf(format string, args ...any) error { return fmt.Errorf(format, args...) }

func count(text string) error {
	if _, err := strconv.Atoi(text); err != nil {
		return fmt.Errorf("count: %w", err)
	}
	return nil
}

func topCrate(stack []int) int { return stack[len(stack)+2] }

func recovering(job func()) (err error) {
	defer func() { err, _ = recover().(error) }()
	job()
	return nil
}

func showErrors() {
	_ = shelve(200) // the same sentinel, from another line
	for _, job := range []func() error{
		func() error { return shelve(20) },
		func() error { return weigh(70) },
		func() error { return readLabel("/no/such/label") },
		readTwice,
		func() error { return failf("barcode %s is smudged beyond repair", "X1") },
		func() error { return count("a dozen") },
		func() error { return recovering(func() { topCrate(nil) }) },
	} {
		fmt.Println("Oops:", job())
	}
}
