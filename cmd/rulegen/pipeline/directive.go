package pipeline

import (
	"flag"
	"io"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/mod/module"

	"github.com/rulegen/rulegen/frontend/load"
)

// Flags declares the flags that change what is generated.
func (o *Options) Flags(flags *flag.FlagSet) {
	const fallback = "\n(default: as the package's go:generate line says)"
	flags.BoolVar(&o.Portable, "portable", false, "copy no assembly into the module"+fallback)
	flags.Func("runtime", "import the support package from `IMPORTPATH` and do not copy it"+fallback, func(path string) error {
		o.Runtime = path
		return module.CheckImportPath(path)
	})
}

// directive matches a //go:generate line that runs rulegen; group 1 is the arguments. Like "go
// generate", it looks at lines and not at Go syntax.
var directive = regexp.MustCompile(`(?m)^//go:generate[ \t](?:.*?[ \t/"'])?rulegen(?:@\S+|\.exe)?"?[ \t]+(?:generate[ \t])?([^&|;\n]*)`)

// directiveFor returns the flags of the nearest go:generate line that covers a package, so that
// every command produces the same output as "go generate". Build constraints are ignored, because
// such a line often stands in a file that only "go generate" reads.
func directiveFor(pkg *load.Package, overlay load.Overlay) Options {
	for dir := pkg.Dir; ; dir = filepath.Dir(dir) {
		names, _ := overlay.Files(dir) // An unreadable folder has no line for "go generate" either.
		for _, name := range names {
			if !load.IsGoFile(name) || load.IsOutputName(name) && slices.Contains(names, strings.TrimSuffix(name, "_rules.go")+".rules") {
				continue
			}
			content, _ := overlay.ReadFile(filepath.Join(dir, name))
			for _, found := range directive.FindAllSubmatch(content, -1) {
				if options, patterns := parseDirective(string(found[1])); (options.Runtime != "" || options.Portable) && covers(dir, patterns, pkg) {
					return options
				}
			}
		}
		if dir == pkg.Module.Dir || dir == filepath.Dir(dir) {
			return Options{}
		}
	}
}

func parseDirective(arguments string) (options Options, patterns []string) {
	flags := flag.NewFlagSet("", flag.ContinueOnError)
	flags.SetOutput(io.Discard)
	options.Flags(flags)
	args := strings.Fields(strings.NewReplacer(`"`, "", `'`, "").Replace(arguments))
	for flags.Parse(args) == nil && flags.NArg() > 0 {
		patterns, args = append(patterns, flags.Arg(0)), flags.Args()[1:]
	}
	return options, patterns
}

// covers reports whether the packages that patterns name, as seen from dir, include pkg.
func covers(dir string, patterns []string, pkg *load.Package) bool {
	folders, err := load.Find(dir, patterns, pkg.Config)
	if err != nil || patterns == nil { // A pattern that cannot be resolved, such as $GOFILE, means dir.
		return pkg.Dir == dir
	}
	return slices.Contains(folders, pkg.Dir)
}
