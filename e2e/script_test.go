//go:build unix

package e2e

import (
	"os"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/testscript"
	"github.com/tidwall/gjson"
)

// TestScripts runs testdata/*.txtar, with $WORK as the home folder. Beside testscript's own commands they have:
//
//	cairn ARGS...     run the command
//	json PATH VALUE   standard output is one JSON object, which has VALUE at the gjson PATH
//	has PATH...       it has something at each PATH
//	keep NAME PATH    set $NAME to what it has at PATH
//	expand FILE...    fill in the variables in files
func TestScripts(t *testing.T) {
	t.Parallel()
	testscript.Run(t, testscript.Params{
		Dir: "testdata",
		Setup: func(env *testscript.Env) error {
			settings := environment(env.WorkDir)
			env.Vars = append(append(env.Vars, settings...), "KEY="+madeUpKey())
			env.Defer(func() { stopService(settings) })
			return nil
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"cairn": func(ts *testscript.TestScript, negated bool, args []string) {
				if err := ts.Exec(binary, args...); (err != nil) != negated {
					ts.Fatalf("unexpected outcome: %v", err)
				}
			},
			"json": func(ts *testscript.TestScript, negated bool, args []string) {
				if got := printed(ts, args[0]).String(); (got == args[1]) == negated {
					ts.Fatalf("%s is %q", args[0], got)
				}
			},
			"has": func(ts *testscript.TestScript, _ bool, paths []string) {
				for _, path := range paths {
					printed(ts, path)
				}
			},
			"keep": func(ts *testscript.TestScript, _ bool, args []string) {
				ts.Setenv(args[0], printed(ts, args[1]).String())
			},
			"expand": func(ts *testscript.TestScript, _ bool, files []string) {
				for _, file := range files {
					ts.Check(os.WriteFile(ts.MkAbs(file), []byte(os.Expand(ts.ReadFile(file), ts.Getenv)), 0o644))
				}
			},
		},
	})
}

func printed(ts *testscript.TestScript, path string) gjson.Result {
	stdout := strings.TrimSpace(ts.ReadFile("stdout"))
	if !isObject(stdout) {
		ts.Fatalf("standard output is not one JSON object")
	}
	value := gjson.Get(stdout, path)
	if value.Type == gjson.Null {
		ts.Fatalf("there is nothing at %s", path)
	}
	return value
}
