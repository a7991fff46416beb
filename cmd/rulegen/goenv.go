package main

import (
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"slices"
	"strings"
)

// keptGoFlags are those that say which code is built. Others can change what the go command does
// with it: with -cover, for one, it reads the disk where it should read an overlay.
var keptGoFlags = []string{"asan", "buildvcs", "gcflags", "mod", "modcacherw", "modfile", "msan", "race", "tags", "trimpath"}

var goFlag = regexp.MustCompile(`'[^']*'|"[^"]*"|\S+`)

// settleGoEnv overrides, for the go commands that we start, the settings that would defeat us,
// whether they come from the environment or from "go env -w". With host, they build for this machine.
func settleGoEnv(host bool) {
	cmd := exec.Command("go", "env", "-json", "GOFLAGS", "GOHOSTOS", "GOHOSTARCH")
	cmd.Env = append(cmd.Environ(), "GOTOOLCHAIN=local", "GOWORK=off")
	cmd.Dir = os.TempDir() // away from a go.mod that asks for another toolchain
	output, _ := cmd.Output()
	var env struct{ GOFLAGS, GOHOSTOS, GOHOSTARCH string }
	err := json.Unmarshal(output, &env)
	if err != nil {
		return // a go command that does not work is reported where it is needed
	}
	flags := []string{"-cover=false"} // an empty variable would leave the choice to Go's env file
	for _, flag := range goFlag.FindAllString(env.GOFLAGS, -1) {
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
}
