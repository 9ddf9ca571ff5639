package cli_test

import (
	"errors"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/wring/wring/internal/cli"
)

func TestMain(m *testing.M) {
	testscript.Main(m, map[string]func(){"wring": func() { os.Exit(cli.Main(os.Args[1:])) }})
}

// TestScripts runs each script in $WORK, with $HOME at $WORK/.home and $WRING_HOME at $WORK/.state.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir: filepath.Join("testdata", "script"),
		Setup: func(env *testscript.Env) error {
			home := filepath.Join(env.WorkDir, ".home")
			env.Setenv("HOME", home)
			env.Setenv("USERPROFILE", home)
			env.Setenv("WRING_HOME", filepath.Join(env.WorkDir, ".state"))
			env.Setenv("GORACE", "atexit_sleep_ms=0")
			return os.MkdirAll(home, 0o700)
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){"age": age, "capture": capture, "exits": exits, "lines": lines},
	})
}

// age DAYS makes everything in $WRING_HOME look last used that long ago.
func age(ts *testscript.TestScript, _ bool, args []string) {
	days, err := strconv.Atoi(args[0])
	ts.Check(err)
	then := time.Now().AddDate(0, 0, -days)
	ts.Check(filepath.WalkDir(ts.Getenv("WRING_HOME"), func(path string, _ fs.DirEntry, err error) error {
		return errors.Join(err, os.Chtimes(path, then, then))
	}))
}

// exits STATUS PROGRAM ARG... runs a program, which must exit with that status.
func exits(ts *testscript.TestScript, _ bool, args []string) {
	status, err := 0, ts.Exec(args[1], args[2:]...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		status = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(status) != args[0] {
		ts.Fatalf("exit status %d, want %s", status, args[0])
	}
}

// capture NAME PATTERN sets $NAME to the pattern's first group in the last standard output.
func capture(ts *testscript.TestScript, _ bool, args []string) {
	match := regexp.MustCompile(args[1]).FindStringSubmatch(ts.ReadFile("stdout"))
	if len(match) < 2 {
		ts.Fatalf("no match for %q in stdout", args[1])
	}
	ts.Setenv(args[0], match[1])
}

// lines FILE COUNT TEXT appends COUNT lines to FILE, with each one's number for every {n} in TEXT.
func lines(ts *testscript.TestScript, _ bool, args []string) {
	count, err := strconv.Atoi(args[1])
	ts.Check(err)
	text, _ := os.ReadFile(ts.MkAbs(args[0]))
	for n := range count {
		text = append(text, strings.ReplaceAll(args[2], "{n}", strconv.Itoa(n+1))+"\n"...)
	}
	ts.Check(os.WriteFile(ts.MkAbs(args[0]), text, 0o600))
}
