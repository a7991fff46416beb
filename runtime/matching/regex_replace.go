package matching

import (
	"bytes"
	"strings"
	"unicode"
)

// replace returns src with each match replaced by what write appends, or nil
// and false where nothing matches. Each search fills groups unless it is nil.
// mutable says that write may change the bytes of src, which later searches must then see.
func (re *Compiled) replace(src string, groups []int, mutable bool, write func(dst []byte, start, end int) []byte) (out []byte, matched bool) {
	const spare = 32
	var matches successive
	copied := 0
	for {
		start, end := matches.next(re, src, groups)
		if start < 0 {
			break
		}
		if !matched {
			out, matched = make([]byte, 0, len(src)+len(src)/8+spare/2), true
		}
		out = write(append(out, src[copied:start]...), start, end)
		copied = end
		if mutable {
			matches.cursor.Base, matches.cursor.Mask = 0, 0
			if start == end {
				matches.from = stepOver(src, end)
			}
		}
	}
	if !matched {
		return nil, false
	}
	out = append(out, src[copied:]...)
	if cap(out) > 2*len(out)+spare {
		out = bytes.Clone(out) // Without the copy, a small result would hold on to as much memory as its input.
	}
	return out, true
}

func (re *Compiled) replaceInString(src string, groups []int, write func([]byte, int, int) []byte) string {
	out, matched := re.replace(src, groups, false, write)
	if matched {
		return View(out) // safe, since no other reference to out exists
	}
	return src
}

// replaceInBytes always returns a copy, which is nil when empty, as regexp's is.
func (re *Compiled) replaceInBytes(src []byte, groups []int, mutable bool, write func([]byte, int, int) []byte) []byte {
	out, matched := re.replace(View(src), groups, mutable, write)
	if !matched {
		out = append(out, src...)
	}
	if len(out) == 0 {
		return nil
	}
	return out
}

// groupsFor allocates a slice for the groups of a match if template contains a $. Otherwise it
// returns nil.
func (re *Compiled) groupsFor(template string) []int {
	if !strings.Contains(template, "$") {
		return nil
	}
	return make([]int, 2*len(re.Names))
}

// ReplaceAllString replaces each match by repl, in which $1 and ${name} stand for groups.
//
//go:noinline
func (re *Compiled) ReplaceAllString(src, repl string) string {
	groups := re.groupsFor(repl)
	return re.replaceInString(src, groups, func(dst []byte, _, _ int) []byte {
		return re.ExpandString(dst, repl, src, groups)
	})
}

// ReplaceAll replaces each match by repl, in which $1 and ${name} stand for groups.
//
//go:noinline
func (re *Compiled) ReplaceAll(src, repl []byte) []byte {
	template := string(repl)
	groups := re.groupsFor(template)
	return re.replaceInBytes(src, groups, false, func(dst []byte, _, _ int) []byte {
		return re.ExpandString(dst, template, View(src), groups)
	})
}

// ReplaceAllLiteralString replaces each match by repl as it stands.
//
//go:noinline
func (re *Compiled) ReplaceAllLiteralString(src, repl string) string {
	return re.replaceInString(src, nil, func(dst []byte, _, _ int) []byte { return append(dst, repl...) })
}

// ReplaceAllLiteral replaces each match by repl as it stands.
//
//go:noinline
func (re *Compiled) ReplaceAllLiteral(src, repl []byte) []byte {
	return re.replaceInBytes(src, nil, false, func(dst []byte, _, _ int) []byte { return append(dst, repl...) })
}

// ReplaceAllStringFunc replaces each match by what repl returns for it.
//
//go:noinline
func (re *Compiled) ReplaceAllStringFunc(src string, repl func(string) string) string {
	return re.replaceInString(src, nil, func(dst []byte, start, end int) []byte { return append(dst, repl(src[start:end])...) })
}

// ReplaceAllFunc replaces each match by what repl returns for it.
//
//go:noinline
func (re *Compiled) ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte {
	// A repl that appends to its argument overwrites the text after the match, as it does in Go's regexp.
	return re.replaceInBytes(src, nil, true, func(dst []byte, start, end int) []byte { return append(dst, repl(src[start:end])...) })
}

// Expand appends template to dst, with $1 and ${name} replaced by those groups of a match in src.
//
//go:noinline
func (re *Compiled) Expand(dst, template, src []byte, match []int) []byte {
	// The template is copied because dst may share its memory.
	return re.ExpandString(dst, string(template), View(src), match)
}

// ExpandString appends template to dst, with $1 and ${name} replaced by those groups of a match in src.
//
//go:noinline
func (re *Compiled) ExpandString(dst []byte, template, src string, match []int) []byte {
	for {
		text, rest, found := strings.Cut(template, "$")
		dst = append(dst, text...)
		if !found {
			return dst
		}
		var name string
		name, template = cutReference(rest)
		if name == "" {
			dst, template = append(dst, '$'), strings.TrimPrefix(rest, "$")
		} else if group := re.referent(name, match); group >= 0 {
			dst = append(dst, src[match[2*group]:match[2*group+1]]...)
		}
	}
}

// cutReference splits name or {name} off the text after a $. The name is "" if there is none.
func cutReference(text string) (name, rest string) {
	text, braced := strings.CutPrefix(text, "{")
	rest = strings.TrimLeftFunc(text, func(c rune) bool { return c == '_' || unicode.IsLetter(c) || unicode.IsDigit(c) })
	name = text[:len(text)-len(rest)]
	if braced {
		rest, braced = strings.CutPrefix(rest, "}")
		if !braced {
			return "", ""
		}
	}
	return name, rest
}

// referent returns the number of the group that a template's $name refers to. It returns -1 if no
// such group took part in match.
func (re *Compiled) referent(name string, match []int) int {
	present := func(group int) bool { return group < len(match)/2 && match[2*group] >= 0 }
	if number, ok := groupNumber(name); ok {
		if present(number) {
			return number
		}
		return -1
	}
	for group, candidate := range re.Names {
		if candidate == name && present(group) {
			return group
		}
	}
	return -1
}

// groupNumber reads name as regexp does: up to nine digits, with no leading zero.
func groupNumber(name string) (number int, ok bool) {
	if len(name) > 9 || (len(name) > 1 && name[0] == '0') {
		return 0, false
	}
	for _, c := range []byte(name) {
		if c < '0' || c > '9' {
			return 0, false
		}
		number = number*10 + int(c-'0')
	}
	return number, true
}
