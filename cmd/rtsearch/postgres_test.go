//go:build unix

// The tests in this file run localize, mutate and monkey on a package that talks to a real PostgreSQL.
// The package sends the same queries in several ways: through database/sql, through pgx, and through GORM.
// Each way has a subtest of its name, and a comment with that name at the end of the line of its call.

package main

import (
	"bufio"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/rtsearch/rtsearch/agent/fault"
	"github.com/rtsearch/rtsearch/diagnose/localize"
	"github.com/rtsearch/rtsearch/diagnose/monkey"
	"github.com/rtsearch/rtsearch/diagnose/mutate"
	"github.com/rtsearch/rtsearch/internal/testenv"
)

// isLineOfWay reports whether a line of the package has the call for a way to send queries.
func isLineOfWay(t *testing.T, line int, way string) bool {
	lines := strings.Split(readFile(t, localizeModule, "postgres", "postgres.go"), "\n")
	return strings.HasSuffix(lines[line-1], "// "+way)
}

func TestLocalizeOnPostgreSQL(t *testing.T) {
	t.Parallel()
	variables := startPostgreSQL(t)
	all := localizeSuspects(t, variables, "./postgres")
	for _, way := range []string{"sql", "prepared", "pool", "named", "batch", "v4", "gorm"} {
		var suspects []localize.Suspect
		var got []string
		for _, s := range all {
			if (s.Kind == localize.SQL || s.Kind == localize.Column) && isLineOfWay(t, s.Line, way) {
				suspects = append(suspects, s)
				got = append(got, fmt.Sprint(s.Text, " ", slices.Sorted(slices.Values(s.Tests)), " ", s.Passed))
			}
		}
		query := "SELECT count(*) FROM sale WHERE "
		if way == "gorm" {
			query = `SELECT count(*) FROM "sale" WHERE `
		}
		failing := fmt.Sprintf(" [TestSales/%s/merchant1 TestSales/%[1]s/merchant2] 1", way)
		want := []string{
			query + "merchant_id >= ?" + failing,
			query + "customer_id = ? [] 4",
			"merchant_id" + failing,
			"customer_id [] 4",
		}
		if !slices.Equal(got, want) {
			t.Fatalf("%s: got %q, want %q", way, got, want)
		}
		// The name of each subtest ends with the argument of its query.
		if e := suspects[0].Examples[0]; !slices.Equal(e.Arguments, []string{e.Test[len(e.Test)-1:]}) {
			t.Errorf("%s: the first example is %+v", way, e)
		}
		if way == "named" || way == "gorm" { // in these ways, no expression on the line holds the SQL
			if got := valueAtSuspect(t, variables, suspects[0]); !strings.Contains(got, "WHERE merchant_id >= ") {
				t.Errorf("%s\npauses on %q", suspects[0].Find, got)
			}
		}
	}
}

func TestMutateOnPostgreSQL(t *testing.T) {
	t.Parallel()
	variables := startPostgreSQL(t)
	ways := []string{"pool"}
	if *long { // each way takes a run of mutate
		ways = append(ways, "prepared", "named", "batch", "v4", "gorm")
	}
	for _, way := range ways {
		subtest := "/" + way + "/customer1"
		mutants := runForEvents[mutate.Mutant](t, variables, "mutant",
			"rtsearch mutate --json --in-place --operators sql-comparison ./postgres -- -test.run "+subtest)
		if len(mutants) != 1 || mutants[0].Commands == nil || mutants[0].KilledBy != "TestSales"+subtest {
			t.Errorf("%s: got %+v", way, mutants)
		}
	}
}

func TestMonkeyOnPostgreSQL(t *testing.T) {
	t.Parallel()
	calls := runForEvents[monkey.Call](t, startPostgreSQL(t), "call",
		"rtsearch monkey --json --allow $SOCKET --test --inducers database ./postgres -- -test.run /./customer1; test $? = 1")
	for _, way := range []string{"sql", "prepared", "pool", "named", "v4"} {
		hasFailed := func(c monkey.Call) bool {
			return isLineOfWay(t, c.Line, way) && slices.Contains(c.Faults, fault.DatabaseError)
		}
		if !slices.ContainsFunc(calls, hasFailed) {
			t.Errorf("%s has not failed, in %+v", way, calls)
		}
	}
}

// startPostgreSQL starts a server with no data, on a Unix socket. It returns the
// variables DATABASE_URL, which the package's tests read, and SOCKET, which is the socket's path.
func startPostgreSQL(t *testing.T) []string {
	t.Helper()
	testenv.SkipIfShort(t)
	bin := findPostgreSQL(t)
	// The folder of t.TempDir is closed to another user, and its path is too long for a socket.
	dir, err := os.MkdirTemp("/tmp", "postgres")
	must(t, err)
	t.Cleanup(func() { _ = os.RemoveAll(dir) })
	attributes := new(syscall.SysProcAttr)
	if os.Getuid() == 0 { // PostgreSQL refuses to run as root
		const nobody = 65534
		// The group stays, for a machine whose folders are closed to others.
		attributes.Credential = &syscall.Credential{Uid: nobody, Gid: uint32(os.Getgid())}
		must(t, os.Chown(dir, nobody, -1))
	}
	command := func(name string, args ...string) *exec.Cmd {
		cmd := exec.Command(filepath.Join(bin, name), append(args, "-D", dir)...)
		cmd.Dir = dir
		cmd.SysProcAttr = attributes
		return cmd
	}

	initdb := command("initdb", "--no-sync", "--no-locale", "-E", "UTF8", "-U", "postgres", "-A", "trust")
	if output, err := initdb.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	server := command("postgres", "-F", "-k", dir, "-h", "")
	log, err := server.StderrPipe()
	must(t, err)
	must(t, server.Start())
	t.Cleanup(func() {
		_ = server.Process.Signal(syscall.SIGQUIT)
		_ = server.Wait()
	})
	for lines := bufio.NewScanner(log); lines.Scan(); {
		t.Log(lines.Text())
		if strings.Contains(lines.Text(), "ready to accept connections") {
			go func() { _, _ = io.Copy(io.Discard, log) }()
			return []string{"DATABASE_URL=user=postgres host=" + dir, "SOCKET=" + filepath.Join(dir, ".s.PGSQL.5432")}
		}
	}
	t.Fatal("PostgreSQL has not started")
	return nil
}

// findPostgreSQL returns the folder of PostgreSQL's programs. If there is none, it skips the test, or fails
// it in CI.
func findPostgreSQL(t *testing.T) string {
	t.Helper()
	if initdb, err := exec.LookPath("initdb"); err == nil {
		return filepath.Dir(initdb)
	}
	versions, _ := filepath.Glob("/usr/lib/postgresql/*/bin/initdb") // Debian leaves it off the PATH
	if len(versions) == 0 && os.Getenv("CI") == "true" {
		t.Fatal("PostgreSQL is not installed")
	}
	if len(versions) == 0 {
		t.Skip("PostgreSQL is not installed; scripts/test installs it")
	}
	return filepath.Dir(versions[len(versions)-1])
}
