package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// keptGoFlags are the flags of GOFLAGS that rulegen passes on: those that choose which code is
// built. Other flags can break loading; with -cover, for example, the go command ignores an
// overlay.
var keptGoFlags = []string{"asan", "buildvcs", "gcflags", "mod", "modcacherw", "modfile", "msan", "race", "tags", "trimpath"}

var goFlag = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// adjustGoEnv sets this process's environment so that the go commands that it starts work as
// rulegen needs, whatever the user's environment or "go env -w" says. If host is true, they also
// build for this machine, so that the result can be run. It returns the flags that the user's
// GOFLAGS had, each as it was written.
func adjustGoEnv(host bool) (userFlags []string) {
	cmd := exec.Command("go", "env", "-json", "GOFLAGS", "GOHOSTOS", "GOHOSTARCH")
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local", "GOWORK=off")
	cmd.Dir = os.TempDir() // away from a go.mod that asks for another toolchain
	output, _ := cmd.Output()
	var env struct{ GOFLAGS, GOHOSTOS, GOHOSTARCH string }
	err := json.Unmarshal(output, &env)
	if err != nil {
		return nil // a go command that does not work is reported where it is needed
	}
	flags := []string{"-cover=false"} // If GOFLAGS were empty, the value from "go env -w" would apply.
	userFlags = goFlag.FindAllString(env.GOFLAGS, -1)
	for _, flag := range userFlags {
		name, _, _ := strings.Cut(strings.Trim(flag, `'"-`), "=")
		if slices.Contains(keptGoFlags, name) {
			flags = append(flags, flag)
		}
	}
	os.Setenv("GOFLAGS", strings.Join(flags, " "))
	os.Setenv("GO111MODULE", "on")
	if host {
		os.Setenv("GOOS", env.GOHOSTOS)
		os.Setenv("GOARCH", env.GOHOSTARCH)
	}
	return userFlags
}
