package main

import (
	"errors"
	"flag"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"
)

var (
	update = flag.Bool("update", false, "rewrite the files that scripts compare with")
	long   = flag.Bool("long", false, "also run the scripts that start with [!long] skip")
)

func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"rulegen": main}) }

func TestScripts(t *testing.T) {
	cache, err := exec.Command("go", "env", "GOCACHE").Output()
	if err != nil {
		t.Fatal(err)
	}
	testscript.Run(t, testscript.Params{
		Dir:           "testdata/script",
		UpdateScripts: *update,
		Setup: func(env *testscript.Env) error {
			env.Vars = append(env.Vars, "GOCACHE="+strings.TrimSpace(string(cache)), "GOPATH="+env.WorkDir+"/.gopath", "GOPROXY=off", "GOTOOLCHAIN=local")
			return nil
		},
		Condition: func(name string) (bool, error) {
			if name != "long" {
				return false, errors.New("unknown condition " + name)
			}
			return *long, nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"status": expectStatus, "crlf": convertToCRLF, "age": ageFiles, "untouched": expectUntouched, "await": awaitFile,
		},
	})
}

// expectStatus is "status N program args…": like exec, for a program that must exit with N.
func expectStatus(ts *testscript.TestScript, _ bool, args []string) {
	got := 0
	var exit *exec.ExitError
	if err := ts.Exec(args[1], args[2:]...); errors.As(err, &exit) {
		got = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(got) != args[0] {
		ts.Fatalf("exit status %d, want %s", got, args[0])
	}
}

// convertToCRLF is the script command "crlf files…", which gives the files Windows line endings.
func convertToCRLF(ts *testscript.TestScript, _ bool, files []string) {
	for _, name := range files {
		ts.Check(os.WriteFile(ts.MkAbs(name), []byte(strings.ReplaceAll(ts.ReadFile(name), "\n", "\r\n")), 0o666))
	}
}

var longAgo = time.Date(2001, 1, 1, 0, 0, 0, 0, time.UTC)

// ageFiles is "age files…": it backdates them, so that "untouched files…" can tell if they were written.
func ageFiles(ts *testscript.TestScript, _ bool, files []string) {
	for _, name := range files {
		ts.Check(os.Chtimes(ts.MkAbs(name), longAgo, longAgo))
	}
}

func expectUntouched(ts *testscript.TestScript, _ bool, files []string) {
	for _, name := range files {
		info, err := os.Stat(ts.MkAbs(name))
		ts.Check(err)
		if !info.ModTime().Equal(longAgo) {
			ts.Fatalf("%s was written", name)
		}
	}
}

// awaitFile is "await file": it waits until a program in the background has made the file.
func awaitFile(ts *testscript.TestScript, _ bool, args []string) {
	for deadline := time.Now().Add(time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if _, err := os.Stat(ts.MkAbs(args[0])); err == nil {
			return
		}
	}
	ts.Fatalf("%s was not made", args[0])
}
