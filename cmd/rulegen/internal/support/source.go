package support

import (
	"crypto/sha256"
	"fmt"
	"go/build/constraint"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	rulegen "github.com/rulegen/rulegen/runtime"
)

const (
	// OwnPath is the import path of the support package in this module.
	OwnPath = "github.com/rulegen/rulegen/runtime"
	// Guard names a constant of the runtime that every generated file mentions, so that output does
	// not compile against a support package of another version.
	Guard = "RunRulegenAgainV2"
)

// StampedGuard returns the name of the [Guard] constant in a copy: Guard with a hash of the
// runtime's source appended. After an upgrade of rulegen, a package that was not generated again
// then fails to compile, and does not run against support code that it was not made for.
var StampedGuard = sync.OnceValue(func() string {
	hash := sha256.New()
	for _, file := range source() {
		fmt.Fprintf(hash, "%s %d\n%s", file.name, len(file.text), file.text)
	}
	return fmt.Sprintf("%sx%X", Guard, hash.Sum(nil)[:4])
})

// A symbol is a name that one part defines and other parts, or the module's files, can need.
type symbol struct {
	scope string // the folder of a package, where "." is the root; for assembly's own names, a file or an architecture
	name  string // "" for the package itself
}

// anyError is the symbol that keeps the root package's Err… variables. A file needs it if it
// imports the support package and mentions the type error, as the code of every rule does.
var anyError = symbol{"builtin", "error"}

// selected returns the symbol that the selector x.name needs: the methods of that name, on any
// type.
func selected(name string) symbol { return symbol{"", name} }

// called returns the symbol that the call x.name(…) needs: the methods of that name with that many
// parameters. Counting them keeps a call of math/big's Add, say, from bringing the runtime's Add.
func called(name string, arguments int) symbol { return symbol{"(" + strconv.Itoa(arguments), name} }

// requested returns the symbol that a module's file needs if it names an optional method, and the
// number of arguments is unknown, as in a method value.
func requested(name string) symbol { return symbol{"(", name} }

// A part is the unit of copying: a Go declaration, or a function, macro or table of assembly.
type part struct {
	file    *file
	text    string
	names   []symbol // the part is kept if any of these is wanted
	onlyFor *symbol  // for a method, its receiver's type, which must be wanted too
	needs   []symbol
	keeps   []symbol // the needs that a //rulegen:keep directive lists
	offers  []symbol // what a //rulegen:offer directive lists
	imports []string // as they are written
	// optional holds the fields of a struct, or the methods of an interface, that have the directive
	// //rulegen:optional. Their text is within this part's, and is cut out unless they are wanted.
	optional []*part

	isPackageDoc bool
	macro        string // the name that an assembly part defines with #define
	include      string // the header that an assembly part reads with #include
}

func (p *part) isWanted(wanted map[symbol]bool) bool {
	return (p.onlyFor == nil || wanted[*p.onlyFor]) && slices.ContainsFunc(p.names, func(s symbol) bool { return wanted[s] })
}

// A file is a source file of the runtime, cut into parts.
type file struct {
	name, text string
	pkg        string          // the name of its package
	arch       string          // the architecture in its name, such as "amd64", or ""
	constraint constraint.Expr // or nil
	portable   bool            // whether the file is part of a build without assembly
	parts      []*part
}

func (f *file) folder() string { return path.Dir(f.name) }

// mergedName returns the path, within a module's copy of the runtime, of the file that f's
// declarations are merged into. The file is named for f's package, with a suffix such as _amd64 if
// f has an architecture or a build constraint. If portable is set, the copy has no assembly and
// there is no suffix.
func (f *file) mergedName(portable bool) string {
	suffix := ""
	switch {
	case portable:
	case f.arch != "":
		suffix = "_" + f.arch
	case f.constraint != nil && f.portable:
		suffix = "_portable"
	case f.constraint != nil:
		suffix = "_vector"
	}
	return path.Join(f.folder(), f.pkg+suffix+path.Ext(f.name))
}

var (
	buildLine = regexp.MustCompile(`(?m)^//go:build .*`)
	archName  = regexp.MustCompile(`_(amd64|arm64)\.`)
)

// source returns the files of the runtime, sorted by name, except those of [DropInFiles].
var source = sync.OnceValue(func() (files []*file) {
	err := fs.WalkDir(rulegen.Files, ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case entry.IsDir() && (name == DropInFolder || entry.Name() == "testdata" || strings.HasPrefix(entry.Name(), "_")):
			return fs.SkipDir
		case !IsSource(name) || name == "embed.go" || strings.HasSuffix(name, "_test.go"):
			return nil
		}
		f, err := readFile(name)
		files = append(files, f)
		return err
	})
	if err == nil {
		err = cut(files)
	}
	if err != nil {
		panic(err) // The files are embedded in this program, so this is a bug.
	}
	return files
})

// IsSource reports whether a file's name is of a kind that the support package has.
func IsSource(name string) bool { return path.Ext(name) == ".go" || path.Ext(name) == ".s" }

func readFile(name string) (*file, error) {
	content, err := rulegen.Files.ReadFile(name)
	if err != nil {
		return nil, err
	}
	f := &file{name: name, text: strings.ReplaceAll(string(content), "\r\n", "\n"), pkg: path.Base(path.Dir("rulegen/" + name))}
	if found := archName.FindStringSubmatch(name); found != nil {
		f.arch = found[1]
	}
	if line := buildLine.FindString(f.text); line != "" {
		f.constraint, err = constraint.Parse(line)
		if err != nil {
			return nil, err
		}
	}
	f.portable = f.arch == "" && (f.constraint == nil || f.constraint.Eval(func(tag string) bool { return tag == "purego" }))
	return f, nil
}

// cut splits each of files, Go or assembly, into its parts.
func cut(files []*file) error {
	var goFiles []*file
	for _, f := range files {
		if path.Ext(f.name) == ".s" {
			cutAssembly(f)
		} else {
			goFiles = append(goFiles, f)
		}
	}
	return cutGo(goFiles)
}
