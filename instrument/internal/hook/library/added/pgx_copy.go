//go:build ignore

// This file is added to pgx v4 and v5. It uses only their public API, so that it compiles in each version.

package pgx

// rtsearch_copySQL returns the statement that stands for a call of CopyFrom.
func rtsearch_copySQL(table Identifier, columns []string) string {
	text := "COPY " + table.Sanitize() + " ("
	for i, name := range columns {
		if i > 0 {
			text += ", "
		}
		text += Identifier{name}.Sanitize()
	}
	return text + ") FROM STDIN"
}
