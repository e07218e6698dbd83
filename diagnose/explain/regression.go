package explain

import (
	"bytes"
	_ "embed"
	"errors"
	"fmt"
	"go/format"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"text/template"

	"github.com/rtsearch/rtsearch/instrument/site"
	"github.com/rtsearch/rtsearch/internal/paths"
	"github.com/rtsearch/rtsearch/internal/source"
)

// CheckTest says why a regression test could not be written to a file, as far as that is known before the runs.
func (c *Config) CheckTest(path string) error {
	_, err := os.Lstat(path)
	switch own := filepath.Join(c.Options.Dir, c.Package); {
	case err == nil:
		return fmt.Errorf("%s exists already", path)
	case !paths.IsDir(filepath.Dir(path)):
		return fmt.Errorf("there is no folder %s", filepath.Dir(path))
	case c.Input.entry != nil:
		if dir, _ := filepath.Abs(filepath.Dir(path)); dir != filepath.Dir(c.Input.entry.path(c.Input.entry.folder)) {
			return fmt.Errorf("the regression test of a fuzz test is another entry; name a new file in %s", filepath.Dir(c.Input.Path))
		}
	case c.Options.Test:
		return errors.New("a regression test runs main, so it cannot be written with --test")
	case strings.HasPrefix(c.Package, ".") && paths.IsDir(own) && !source.Same(filepath.Dir(path), own):
		return fmt.Errorf("it has to be in the program's own folder, %s", c.Package)
	case !strings.HasSuffix(path, "_test.go"):
		return fmt.Errorf("%s would be no test, since its name does not end in _test.go", path)
	}
	return nil
}

// WriteTest writes a new file with a test that fails for as long as the smallest input does. The report has to come from [Run].
func (r *Report) WriteTest(path string) error {
	if r.lab == nil || !r.Fails() {
		return errors.New("there is no failure to write a test for")
	} else if err := r.lab.CheckTest(path); err != nil {
		return err
	}
	src, err := r.test(path)
	if err != nil {
		return err
	}
	f, err := os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
	if err != nil {
		return err
	}
	_, err = f.Write(src)
	return errors.Join(err, f.Close())
}

//go:embed regression.tmpl
var regression string

func (r *Report) test(path string) ([]byte, error) {
	l := r.lab
	dir, _ := filepath.Abs(filepath.Dir(path))
	folder, _ := filepath.Rel(l.binary.PackageDir, l.here())
	switch {
	case l.Match != nil && (!l.printed || l.Input.entry != nil):
		return nil, errors.New("a test could not see the text: the program does not print it, or is a fuzz test")
	case l.Input.entry != nil:
		return []byte(l.Input.entry.with(r.Smallest)), nil
	case !source.Same(dir, l.binary.PackageDir):
		return nil, fmt.Errorf("it has to be in the program's own folder, %s", l.binary.PackageDir)
	case r.Failure.Kind == starved:
		return nil, errors.New("a test could not limit the program's memory")
	}
	data := map[string]any{
		"Name": "TestInput" + site.MutantID(r.Smallest, filepath.Base(path))[:6], "Report": r, "Channel": l.Input.Channel, "Code": r.Failure.code,
		"Args": l.Args, "File": filepath.Base(l.Input.Path), "Folder": filepath.ToSlash(folder), "Timeout": l.Timeout.Milliseconds(),
	}
	if l.Input.Channel != Stdin {
		data["Args"] = place(l.Args, Placeholder)
	}
	if q := l.Match; q != nil {
		text := q.Text
		if !q.Regexp {
			text = regexp.QuoteMeta(text)
		}
		if q.WholeWord {
			text = `(?:^|[^\pL\pM\pN_])(?:` + text + `)(?:$|[^\pL\pM\pN_])`
		}
		if q.IgnoreCase {
			text = "(?i)" + text
		}
		data["Text"] = "(?m)" + text // the output holds many values
	}
	if r.Failure.signaled {
		data["Code"] = -1 // as package os has it
	}
	var src bytes.Buffer
	if err := template.Must(template.New("").Parse(regression)).Execute(&src, data); err != nil {
		return nil, err
	}
	return format.Source(src.Bytes())
}
