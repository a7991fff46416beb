package adopt

import (
	"bytes"
	"context"
	"fmt"
	"go/build"
	"go/build/constraint"
	"go/token"
	"go/types"
	"io"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/load"
)

// maxTags limits how many of one file's build tags are tried in every combination.
const maxTags = 8

// builds returns build configurations that together include every file of m that can be built. The
// first is the default build: the one that the go command uses in this environment.
func (m *module) builds(ctx context.Context) ([]build.Context, error) {
	cmd := exec.CommandContext(ctx, "go", "list", "-f={{with context}}{{.GOOS}} {{.GOARCH}} {{.CgoEnabled}} {{join .BuildTags ` `}}{{end}}", "unsafe")
	cmd.Dir = m.Dir
	var messages bytes.Buffer
	cmd.Stderr = &messages
	output, err := cmd.Output()
	words := strings.Fields(string(output))
	if err != nil || len(words) < 3 {
		return nil, fmt.Errorf("%s (go: %w)", bytes.TrimSpace(messages.Bytes()), err)
	}
	first := build.Default
	first.GOOS, first.GOARCH, first.CgoEnabled, first.BuildTags = words[0], words[1], words[2] == "true", words[3:]
	builds := []build.Context{first}
	for _, f := range m.files() {
		if slices.ContainsFunc(builds, f.isIn) {
			continue
		}
		if other, ok := f.findBuild(first); ok {
			builds = append(builds, other)
		}
	}
	return builds, nil
}

// A declaration is a top-level name or a method, as the first build that has it declares it.
type declaration struct {
	pos   token.Pos
	nodes []*node
}

// linkVariants links the regexes in declarations of one name for different builds. The checked builds
// include every file, but not every combination of files, so a file that uses the name may have been
// checked with only one of its declarations.
func (t *tracer) linkVariants() {
	note := func(name string, pos token.Pos, nodes []*node) {
		name = t.pkg.Path() + "." + name
		if first, ok := t.declared[name]; !ok {
			t.declared[name] = declaration{pos, nodes}
		} else if first.pos != pos {
			t.link(slices.Concat(first.nodes, nodes)...)
		}
	}
	for _, name := range t.pkg.Scope().Names() {
		object := t.pkg.Scope().Lookup(name)
		nodes := t.nodesIn(object.Type(), identity, object.Pos())
		if named, ok := object.Type().(*types.Named); ok && named.Obj() == object {
			nodes = append(nodes, t.nodesIn(named.Underlying(), identity, object.Pos())...)
			for method := range named.Methods() {
				note(name+"."+method.Name(), method.Pos(), t.nodesIn(method.Type(), identity, method.Pos()))
			}
		}
		note(name, object.Pos(), nodes)
	}
}

// isIn reports whether a build configuration includes f.
func (f *file) isIn(config build.Context) bool {
	config.OpenFile = func(string) (io.ReadCloser, error) { return io.NopCloser(bytes.NewReader(f.content)), nil }
	matches, _ := config.MatchFile(f.folder.dir, filepath.Base(f.path))
	return matches && (config.CgoEnabled || !slices.Contains(f.imports, "C"))
}

// findBuild searches for a variant of config that includes f. It tries the systems, architectures and
// tags that f names, and a few others for a constraint such as "!unix".
func (f *file) findBuild(config build.Context) (build.Context, bool) {
	systems, architectures := []string{config.GOOS}, []string{config.GOARCH}
	tags := []string{"cgo"}
	for _, tag := range f.buildTags() {
		switch {
		case types.SizesFor("gc", tag) != nil:
			architectures = append(architectures, tag)
		case load.NamesASystem("x_" + tag + ".go"):
			systems = append(systems, tag)
		case tag != "unix" && !strings.HasPrefix(tag, "go1.") && !slices.Contains(tags, tag) && len(tags) < maxTags:
			tags = append(tags, tag)
		}
	}
	for chosen := range 1 << len(tags) {
		config.BuildTags = nil
		for i, tag := range tags {
			if chosen>>i&1 != 0 {
				config.BuildTags = append(config.BuildTags, tag)
			}
		}
		config.CgoEnabled = slices.Contains(config.BuildTags, "cgo")
		for _, config.GOOS = range append(systems, "linux", "windows", "plan9") {
			for _, config.GOARCH = range append(architectures, "amd64", "386", "wasm") {
				if f.isIn(config) {
					return config, true
				}
			}
		}
	}
	return config, false
}

var tagName = regexp.MustCompile(`[\pL\pN_.]+`)

// buildTags returns the words of f's build constraints, and the system and architecture in its name.
func (f *file) buildTags() (tags []string) {
	for _, word := range strings.Split(strings.TrimSuffix(filepath.Base(f.path), ".go"), "_")[1:] {
		if load.NamesASystem("x_" + word + ".go") {
			tags = append(tags, word)
		}
	}
	for _, group := range f.Comments {
		if group.Pos() > f.Package {
			break
		}
		for _, comment := range group.List {
			if parsed, err := constraint.Parse(comment.Text); err == nil {
				tags = append(tags, tagName.FindAllString(parsed.String(), -1)...)
			}
		}
	}
	return tags
}
