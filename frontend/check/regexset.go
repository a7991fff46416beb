package check

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/frontend/diag"
	"github.com/rulegen/rulegen/frontend/internal/patternfile"
	"github.com/rulegen/rulegen/frontend/load"
	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// regexSet checks the patterns of a declaration, written out or in a file, and adds them to set.
func (c *checker) regexSet(decl *syntax.RegexSet, set *ir.RegexSet) *ir.RegexSet {
	if decl.From != nil {
		c.readMembers(decl, set)
	}
	if len(decl.Members) > patternfile.MaxPatterns {
		c.errorf(decl.Name.Range, "%s holds more than the limit of %d patterns", set.Name, patternfile.MaxPatterns).Hintf("split it into several sets")
		return set
	}
	for i, written := range decl.Members {
		if i > 0 && lacksColon(decl.Members[i-1], written) {
			c.diagnostics.Warnf(decl.Members[i-1].Range, "this text is a pattern, and not the label of the next").Hintf("put a colon after a label, or a comma after a pattern")
		}
		member := ir.SetMember{Pos: c.pos(written.Range)}
		if written.Label != nil {
			member.Label = written.Label.Value
		}
		switch d := c.regexNamed(written.Pattern); {
		case d == nil:
			member.Pattern = c.pattern(written.Pattern)
			c.noteRegex(written.Pattern.Span(), &ir.Regex{Pattern: member.Pattern})
		case d.set != nil:
			c.errorf(written.Pattern.Span(), "%s is a regex set, and a set cannot hold another", d.name())
		case d.regex.Pattern != nil:
			member.Pattern, _ = c.parsePattern(d.regex.Pattern.Source)
		}
		set.Members = append(set.Members, member)
	}
	return set
}

// lacksColon reports whether two members look like a label and its pattern with the colon forgotten: "key" `KEY.*`.
func lacksColon(first, second *syntax.SetMember) bool {
	between := first.Source.Range(int(first.End), int(second.Start)).Text()
	return first.Label == nil && second.Label == nil && strings.HasPrefix(first.Text(), `"`) && strings.Trim(between, " \t") == ""
}

func (c *checker) readMembers(decl *syntax.RegexSet, set *ir.RegexSet) {
	in := c.input(decl.From)
	if in == nil {
		return
	}
	source, err := in.Text()
	if err != nil {
		c.errorf(decl.From.Range, "%s %v", decl.From.Value, err)
		return
	}
	options, ok := c.patternFileOptions(decl, patternfile.IsPlain(source.Name))
	if !ok {
		return
	}
	entries, problems := patternfile.Read(source, options, decl.Range)
	c.diagnostics = append(c.diagnostics, problems...)
	for _, entry := range entries {
		parsed, fault := c.parsePattern(entry.Pattern)
		if fault != nil && entry.Label != "" {
			c.errorf(entry.Place(fault.Offset), "in the pattern %q: %s", entry.Label, fault.Message)
		} else if fault != nil {
			c.errorf(entry.Place(fault.Offset), "%s", fault.Message)
		}
		set.Members = append(set.Members, ir.SetMember{Label: entry.Label, Pos: c.pos(entry.At), Pattern: parsed})
	}
}

// patternFileOptions converts the clauses of decl (at, named, flags, comments and literal) to
// options for reading its pattern file. isPlain says that the file has one pattern to a line. ok is
// false, after an error, if a clause does not suit that kind of file.
func (c *checker) patternFileOptions(decl *syntax.RegexSet, isPlain bool) (options patternfile.Options, ok bool) {
	if key := cmp.Or(decl.At, decl.Named, decl.Flags); key != nil && isPlain {
		c.errorf(key.Range, "%s has a pattern to a line, and no keys", decl.From.Value).Hintf("keys are for files that end in .json, .yaml, .yml or .toml")
		return options, false
	} else if decl.Comments != nil && !isPlain {
		c.errorf(decl.Comments.Range, "the format of %s decides what a comment is", decl.From.Value).Hintf("comments is for files that have a pattern to a line")
		return options, false
	}
	options.Literal = decl.Literal.Source != nil
	if decl.At != nil {
		options.Path = decl.At.Value
	}
	if decl.Named != nil {
		options.Label = decl.Named.Value
	}
	if decl.Flags != nil {
		options.Flags = &decl.Flags.Value
	}
	if decl.Comments != nil {
		options.Comments = &decl.Comments.Value
	}
	return options, true
}

// input returns a file that the rules name, or nil after an error. It also lists the file among
// the program's inputs, so that generated tests notice when the file changes.
func (c *checker) input(name *syntax.StringLit) *load.Input {
	in := c.loaded.Inputs[name.Value]
	switch {
	case in == nil:
		c.errorf(name.Range, "%s has not been read", name.Value)
		return nil
	case in.Err != nil:
		c.errorf(name.Range, "%s %v", name.Value, in.Err)
		return nil
	}
	if clean := path.Clean(name.Value); !slices.ContainsFunc(c.inputs, func(known ir.Input) bool { return known.Path == clean }) {
		c.inputs = append(c.inputs, ir.Input{Path: clean, Content: diag.NewSource(clean, in.Content).Text})
	}
	return in
}

// matchesSet checks `x matches Set`.
func (c *checker) matchesSet(x operand, t test, set *ir.RegexSet) *ir.Matches {
	switch {
	case t.as != nil:
		c.errorf(t.as.Range, "%s is a regex set, which has no groups for `as` to name", set.Name).Hintf("match one regex for its groups")
	case x.ok():
		return &ir.Matches{Node: c.node(t.at, ir.Bool), X: x.Expr, Set: set}
	}
	return nil
}
