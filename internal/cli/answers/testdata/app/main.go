package main

func main() {
	count := strconv.Itoa(411)
	fmt.Println(fill(words["low"], count, os.Getenv("DEPOT")))
}
