// A loop that takes jobs from a channel works for the test that sent each job.
package p

func ranges(jobs chan int) {
	for range jobs {
	}
}

func receives(jobs chan func()) {
	for {
		job := <-jobs
		job()
	}
}

func selects(jobs chan func(), done chan bool) {
	for {
		select {
		case job := <-jobs:
			job()
		case <-done:
		}
	}
}
