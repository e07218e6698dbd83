package monkey

import (
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"html"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// Earlier builds of rtsearch have stored these files in testdata, and every later build must read and replay them.
// Never write them again. testdata/d726b14/README.md says how the files in that folder were made.
const (
	oldServiceResult = "d726b14/service.jsonl"
	oldTestsResult   = "d726b14/library.jsonl"
	oldKeptCrash     = "d726b14/87a524bc7175.jsonl" // kept for --replay, and named after its id
	firstResult      = "version1.jsonl"
)

func TestOldResultsOpenWhole(t *testing.T) {
	for _, name := range []string{oldServiceResult, oldTestsResult, firstResult} {
		t.Run(name, func(t *testing.T) {
			stored := readTestdata(t, name)
			report := mustRead(t, stored)
			if again := storedForm(t, report); again != stored {
				t.Errorf("the report has changed by being read and written:\n%s", again)
			}
			var page strings.Builder
			if err := report.WriteHTML(&page); err != nil {
				t.Fatal(err)
			}
			for _, crash := range report.Crashes {
				if !strings.Contains(html.UnescapeString(page.String()), crash.Message) {
					t.Errorf("the page lacks the crash %q", crash.Message)
				}
			}
		})
	}
}

// crashIDs returns the sorted ids of some crashes.
func crashIDs(crashes []*Crash) []string {
	var ids []string
	for _, crash := range crashes {
		ids = append(ids, crash.ID)
	}
	slices.Sort(ids)
	return ids
}

// checkReplay checks that [Replay] causes each of the stored crashes again, with the same id and with no warning.
func checkReplay(t *testing.T, config Config, stored []*Crash) *Report {
	t.Helper()
	report, err := Replay(t.Context(), config, stored)
	if err != nil {
		t.Fatal(err)
	}
	checkComplete(t, report)
	if got, want := crashIDs(report.Crashes), crashIDs(stored); !slices.Equal(got, want) {
		t.Errorf("the replay has caused the crashes %q, want %q", got, want)
	}
	return report
}

func TestOldResultOfAServiceReplays(t *testing.T) {
	stored := mustRead(t, readTestdata(t, oldServiceResult))
	checkCrashes(t, checkReplay(t, plantedService(t), stored.Crashes), "service/faults.go")
}

func TestOldResultOfTestsReplays(t *testing.T) {
	stored := mustRead(t, readTestdata(t, oldTestsResult))
	checkCrashes(t, checkReplay(t, libraryTests(t), stored.Crashes), "library/library.go")
}

// useScratchCache gives the test an empty cache folder of the user, and returns its path.
func useScratchCache(t *testing.T) string {
	t.Helper()
	scratch := t.TempDir()
	for _, variable := range []string{"XDG_CACHE_HOME", "HOME", "LocalAppData"} {
		t.Setenv(variable, scratch)
	}
	cache, err := os.UserCacheDir()
	if err != nil {
		t.Fatal(err)
	}
	return cache
}

func TestOldKeptCrashLoadsWholeAndReplays(t *testing.T) {
	var crash *Crash
	// Only this subtest has a scratch cache, because the build should use the real one.
	t.Run("load", func(t *testing.T) {
		workDir, err := os.Getwd()
		if err != nil {
			t.Fatal(err)
		}
		// The path is spelled out, so that the test fails if Load starts to look elsewhere.
		folderHash := fmt.Sprintf("%.6x", sha256.Sum256(fmt.Appendf(nil, "[]interface {}{%q}", workDir)))
		path := filepath.Join(useScratchCache(t), "rtsearch", "monkey", folderHash, filepath.Base(oldKeptCrash))
		if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
			t.Fatal(err)
		}
		stored := readTestdata(t, oldKeptCrash)
		writeFile(t, path, []byte(stored))

		crash, err = Load(strings.TrimSuffix(filepath.Base(path), ".jsonl"))
		if err != nil {
			t.Fatal(err)
		}
		writeFile(t, path, nil)
		if err := Save(crash); err != nil {
			t.Fatal(err)
		}
		saved, err := os.ReadFile(path)
		if err != nil || string(saved) != stored {
			t.Errorf("the crash has changed by being loaded and saved (error: %v):\n%s", err, saved)
		}
	})
	if crash == nil {
		return // the subtest has failed, or was not selected
	}
	t.Run("replay", func(t *testing.T) { checkReplay(t, plantedService(t), []*Crash{crash}) })
}

func TestKeptCrashIsFoundOnlyInItsFolder(t *testing.T) {
	useScratchCache(t)
	crash := mustRead(t, readTestdata(t, firstResult)).Crashes[0]
	if err := Save(crash); err != nil {
		t.Fatal(err)
	}
	t.Chdir(t.TempDir())
	_, err := Load(crash.ID)
	checkError(t, err, "nor a crash that was found in this folder")
}

func TestReadRejectsUnusableResults(t *testing.T) {
	whole := readTestdata(t, firstResult)
	for want, text := range map[string]string{
		"not what":   "{}",
		"newer":      strings.Replace(whole, `"version":1`, `"version":2`, 1),
		"cut short":  whole[:strings.LastIndex(whole, `{"event"`)],
		"is damaged": strings.Replace(whole, `"requests":[`, `"requests":[null,`, 1),
	} {
		_, err := Read(strings.NewReader(text))
		checkError(t, err, want)
	}
}

func TestFieldValueThatIsNotUTF8SurvivesJSON(t *testing.T) {
	want := Field{In: inQuery, Name: "q", Value: "\xff +%"}
	text, err := json.Marshal(want)
	if err != nil {
		t.Fatal(err)
	}
	var got Field
	if err := json.Unmarshal(text, &got); err != nil {
		t.Fatal(err)
	}
	if got != want {
		t.Errorf("%s is read as %q, want %q", text, got, want)
	}
}
