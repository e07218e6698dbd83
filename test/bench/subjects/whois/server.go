package whois

import (
	"bufio"
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"io"
	"strings"
)

// A Server answers requests from a database.
type Server struct {
	Config *Config
	DB     *sql.DB
	Secret string // the password; a client that sends "login SECRET" sees private fields
}

// Serve reads the requests of one client from in, one on each line, and writes the answers to out.
func (s *Server) Serve(ctx context.Context, in io.Reader, out io.Writer) error {
	trusted := false
	lines := bufio.NewScanner(in)
	for lines.Scan() {
		line := strings.TrimSpace(lines.Text())
		if line == "" {
			continue
		}
		var answer string
		if secret, ok := strings.CutPrefix(line, "login "); !ok {
			answer = s.answer(ctx, line, trusted)
		} else if trusted = s.Secret != "" && secret == s.Secret; !trusted {
			answer = "% wrong secret\n"
		}
		if _, err := io.WriteString(out, answer); err != nil {
			return err
		}
	}
	return lines.Err()
}

// answer returns the answer to one request. An error message starts with "%".
func (s *Server) answer(ctx context.Context, line string, trusted bool) string {
	r, err := s.Config.parse(line)
	if err != nil {
		return "% " + err.Error() + "\n"
	}
	fields := r.fields(trusted)
	records, err := s.fetch(ctx, r, fields)
	switch {
	case err != nil:
		return "% the registry is not available\n"
	case len(records) == 0:
		return "% nothing found\n"
	case r.json:
		return asJSON(fields, records)
	case r.detailed:
		return asRecords(fields, records)
	}
	return asList(records)
}

// fetch runs the request's SQL, and returns the values of the given fields for each record.
func (s *Server) fetch(ctx context.Context, r *request, fields []Field) ([][]string, error) {
	text, args := r.sql(fields)
	rows, err := s.DB.QueryContext(ctx, text, args...)
	if err != nil {
		return nil, err
	}
	defer rows.Close()
	var records [][]string
	for rows.Next() {
		record, targets := make([]string, len(fields)), make([]any, len(fields))
		for i := range targets {
			targets[i] = &record[i]
		}
		if err := rows.Scan(targets...); err != nil {
			return nil, err
		}
		records = append(records, record)
	}
	return records, rows.Err()
}

// asRecords formats each record as a block of aligned "label: value" lines, and omits empty values.
func asRecords(fields []Field, records [][]string) string {
	width := 0
	for _, f := range fields {
		width = max(width, len(f.Label)+1)
	}
	var text strings.Builder
	for n, record := range records {
		if n > 0 {
			text.WriteString("\n")
		}
		for i, value := range record {
			if value != "" {
				fmt.Fprintf(&text, "%-*s %s\n", width, fields[i].Label+":", value)
			}
		}
	}
	return text.String()
}

// asList formats each record as one line.
func asList(records [][]string) string {
	var text strings.Builder
	for _, record := range records {
		text.WriteString(strings.Join(record, " | ") + "\n")
	}
	return text.String()
}

// asJSON formats each record as a JSON object on its own line.
func asJSON(fields []Field, records [][]string) string {
	var text strings.Builder
	for _, record := range records {
		object := make(map[string]string)
		for i, value := range record {
			object[fields[i].Label] = value
		}
		// Encoding strings cannot fail.
		_ = json.NewEncoder(&text).Encode(object)
	}
	return text.String()
}
