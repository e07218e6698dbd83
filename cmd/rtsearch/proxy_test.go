package main

import (
	"archive/zip"
	"bytes"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/rogpeppe/go-internal/testscript"
)

// publishCommand adds the module in a folder to the file-based module proxy in $WORK/proxy: publish FOLDER PATH VERSION
func publishCommand(ts *testscript.TestScript, _ bool, args []string) {
	folder, path, version := ts.MkAbs(args[0]), args[1], args[2]
	var archive bytes.Buffer
	w := zip.NewWriter(&archive)
	ts.Check(fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		file, err := w.Create(path + "@" + version + "/" + name)
		if err == nil {
			_, err = io.WriteString(file, ts.ReadFile(filepath.Join(folder, name)))
		}
		return err
	}))
	ts.Check(w.Close())

	versions := filepath.Join(ts.Getenv("WORK"), "proxy", path, "@v")
	ts.Check(os.MkdirAll(versions, 0o777))
	for name, contents := range map[string]string{
		"list":            version + "\n",
		version + ".info": fmt.Sprintf(`{"Version":%q}`, version),
		version + ".mod":  ts.ReadFile(filepath.Join(folder, "go.mod")),
		version + ".zip":  archive.String(),
	} {
		ts.Check(os.WriteFile(filepath.Join(versions, name), []byte(contents), 0o666))
	}
}
