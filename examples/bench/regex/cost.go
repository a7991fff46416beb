package main

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

const generatorPackage = "github.com/rulegen/rulegen/cmd/rulegen"

// costTable builds small programs that search with no pattern, one, and all,
// through regexp and through generated code. It returns their costs as Markdown.
func costTable(all []workload) (string, error) {
	scratch, err := os.MkdirTemp("", "rulegen-cost")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(scratch)
	generator := filepath.Join(scratch, "rulegen.exe")
	if _, err := timeCommand(".", "go", "build", "-o", generator, generatorPackage); err != nil {
		return "", err
	}

	table := tableHead("Program", "Go generated", "Time to generate", "Time to build", "Binary", "Growth")
	var emptyBinary int64
	for i, p := range []program{
		{"no regex", nil, ""},
		{"1 pattern, `regexp`", all[:1], ""},
		{"1 pattern, rulegen", all[:1], generator},
		{fmt.Sprint(len(all), " patterns, `regexp`"), all, ""},
		{fmt.Sprint(len(all), " patterns, rulegen"), all, generator},
	} {
		c, err := p.cost(filepath.Join(scratch, fmt.Sprint("program", i)))
		if err != nil {
			return "", fmt.Errorf("%s: %w", p.name, err)
		}
		source, generating, growth := "", "", ""
		if p.generator != "" {
			source, generating = kilobytes(c.source), seconds(c.generating)
		}
		if i == 0 {
			emptyBinary = c.binary
		} else {
			growth = kilobytes(c.binary - emptyBinary)
		}
		table += tableLine(p.name, source, generating, seconds(c.building), kilobytes(c.binary), growth)
	}
	return "A build finds the standard library in Go's cache, and compiles the copied runtime afresh.\n\n" + table, nil
}

func kilobytes(bytes int64) string   { return fmt.Sprintf("%d KB", (bytes+500)/1000) }
func seconds(d time.Duration) string { return fmt.Sprintf("%.1f s", d.Seconds()) }

type program struct {
	name      string
	workloads []workload
	generator string // empty to use regexp
}

type cost struct {
	source, binary       int64
	generating, building time.Duration
}

// cost writes the program to the new folder dir, and returns the time to generate and to build it,
// and the sizes of the generated source and the binary. A new folder keeps Go's build cache from
// hiding the cost.
func (p program) cost(dir string) (c cost, err error) {
	if err := os.Mkdir(dir, 0o777); err != nil {
		return c, err
	}
	for name, content := range p.files() {
		if err := os.WriteFile(filepath.Join(dir, name), []byte(content), 0o666); err != nil {
			return c, err
		}
	}
	if p.generator != "" {
		if c.generating, err = timeCommand(dir, p.generator); err != nil {
			return c, err
		}
		if c.source, err = fileSize(dir, "patterns_rules.go"); err != nil {
			return c, err
		}
	}
	if c.building, err = timeCommand(dir, "go", "build", "-o", "program.exe"); err != nil {
		return c, err
	}
	c.binary, err = fileSize(dir, "program.exe")
	return c, err
}

// files returns the files of the program's module, by name. Its main function calls MatchString and
// FindAllStringSubmatch on each pattern.
func (p program) files() map[string]string {
	files := map[string]string{"go.mod": "module program\n\ngo 1.24\n"}
	imports, declarations, calls := `"fmt"; "os"`, "", ""
	for i, w := range p.workloads {
		if p.generator == "" {
			imports = `"fmt"; "os"; "regexp"`
			declarations += fmt.Sprintf("var pattern%d = regexp.MustCompile(%q)\n", i, w.regex)
		} else {
			files["patterns.rules"] += fmt.Sprintf("regex pattern%d = %q\n", i, w.regex)
		}
		calls += fmt.Sprintf("fmt.Println(pattern%d.MatchString(s), pattern%[1]d.FindAllStringSubmatch(s, -1))\n", i)
	}
	files["main.go"] = fmt.Sprintf("package main\nimport (%s)\n%sfunc main() {\ns := os.Args[0]\nfmt.Println(s)\n%s}\n", imports, declarations, calls)
	return files
}

func timeCommand(dir, name string, arguments ...string) (time.Duration, error) {
	command := exec.Command(name, arguments...)
	command.Dir = dir
	start := time.Now()
	if output, err := command.CombinedOutput(); err != nil {
		return 0, fmt.Errorf("%s: %w\n%s", command, err, output)
	}
	return time.Since(start), nil
}

func fileSize(dir, name string) (int64, error) {
	info, err := os.Stat(filepath.Join(dir, name))
	if err != nil {
		return 0, err
	}
	return info.Size(), nil
}
