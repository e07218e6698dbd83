// The table lists the struct tags, which may have keys or words for people to read.
package p

type options struct {
	Name    string `json:"name,omitempty"`
	Home    string `env:"HOME"`
	Port    int    `help:"the port to listen on"`
	Verbose bool   "label:\"Verbose\""
	Nested  struct {
		Size int `label:"größe"`
	}
}
