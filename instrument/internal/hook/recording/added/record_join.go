//go:build ignore

// This file is added to the runtime. It joins the record that the environment names.

package runtime

import rtsearch_record "runtime.rtsearch/agent/record"

func init() {
	if file := rtsearch_map[rtsearch_record.File](rtsearch_record.Variable, rtsearch_record.Magic); file != nil {
		rtsearch_record.HasCoarseClock = GOOS == "windows"
		rtsearch_record.Join(&file.Contents, firstmoduledata.text, firstmoduledata.etext, rtsearch_arguments())
	}
}
