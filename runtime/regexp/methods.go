package regexp

// Match reports whether b holds a match.
func (re *Regexp) Match(b []byte) bool {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.Match(b)
}

// MatchString reports whether s holds a match.
func (re *Regexp) MatchString(s string) bool {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.MatchString(s)
}

// Find returns the first match in b, or nil.
func (re *Regexp) Find(b []byte) []byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.Find(b)
}

// FindIndex returns the start and end of the first match in b, or nil.
func (re *Regexp) FindIndex(b []byte) []int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindIndex(b)
}

// FindSubmatch returns the text of each group of the first match in b, or nil.
func (re *Regexp) FindSubmatch(b []byte) [][]byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindSubmatch(b)
}

// FindSubmatchIndex returns the start and end of each group of the first match in b, or nil.
func (re *Regexp) FindSubmatchIndex(b []byte) []int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindSubmatchIndex(b)
}

// FindAll returns up to n matches in b, or all if n < 0.
func (re *Regexp) FindAll(b []byte, n int) [][]byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindAll(b, n)
}

// FindAllIndex is like FindAll, but gives the start and end of each match.
func (re *Regexp) FindAllIndex(b []byte, n int) [][]int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindAllIndex(b, n)
}

// FindAllSubmatch is like FindAll, but gives the text of each match's groups.
func (re *Regexp) FindAllSubmatch(b []byte, n int) [][][]byte {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindAllSubmatch(b, n)
}

// FindAllSubmatchIndex is like FindAll, but gives the start and end of each group.
func (re *Regexp) FindAllSubmatchIndex(b []byte, n int) [][]int {
	if recording {
		defer startTimer(re, len(b)).stop()
	}
	return re.std.FindAllSubmatchIndex(b, n)
}

// FindString returns the first match in s, or "".
func (re *Regexp) FindString(s string) string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindString(s)
}

// FindStringIndex returns the start and end of the first match in s, or nil.
func (re *Regexp) FindStringIndex(s string) []int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindStringIndex(s)
}

// FindStringSubmatch returns the text of each group of the first match in s, or nil.
func (re *Regexp) FindStringSubmatch(s string) []string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindStringSubmatch(s)
}

// FindStringSubmatchIndex returns the start and end of each group of the first match in s, or nil.
func (re *Regexp) FindStringSubmatchIndex(s string) []int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindStringSubmatchIndex(s)
}

// FindAllString returns up to n matches in s, or all if n < 0.
func (re *Regexp) FindAllString(s string, n int) []string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindAllString(s, n)
}

// FindAllStringIndex is like FindAllString, but gives the start and end of each match.
func (re *Regexp) FindAllStringIndex(s string, n int) [][]int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindAllStringIndex(s, n)
}

// FindAllStringSubmatch is like FindAllString, but gives the text of each match's groups.
func (re *Regexp) FindAllStringSubmatch(s string, n int) [][]string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindAllStringSubmatch(s, n)
}

// FindAllStringSubmatchIndex is like FindAllString, but gives the start and end of each group.
func (re *Regexp) FindAllStringSubmatchIndex(s string, n int) [][]int {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.FindAllStringSubmatchIndex(s, n)
}

// ReplaceAll replaces each match in src by repl, in which $1 and ${name} stand for groups.
func (re *Regexp) ReplaceAll(src, repl []byte) []byte {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	return re.std.ReplaceAll(src, repl)
}

// ReplaceAllLiteral replaces each match in src by repl as it stands.
func (re *Regexp) ReplaceAllLiteral(src, repl []byte) []byte {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	return re.std.ReplaceAllLiteral(src, repl)
}

// ReplaceAllFunc replaces each match in src by what repl returns for it.
func (re *Regexp) ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	return re.std.ReplaceAllFunc(src, repl)
}

// ReplaceAllString replaces each match in src by repl, in which $1 and ${name} stand for groups.
func (re *Regexp) ReplaceAllString(src, repl string) string {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	return re.std.ReplaceAllString(src, repl)
}

// ReplaceAllLiteralString replaces each match in src by repl as it stands.
func (re *Regexp) ReplaceAllLiteralString(src, repl string) string {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	return re.std.ReplaceAllLiteralString(src, repl)
}

// ReplaceAllStringFunc replaces each match in src by what repl returns for it.
func (re *Regexp) ReplaceAllStringFunc(src string, repl func(string) string) string {
	if recording {
		defer startTimer(re, len(src)).stop()
	}
	return re.std.ReplaceAllStringFunc(src, repl)
}

// Split returns the text between the matches in s, in at most n pieces, or in all if n < 0.
func (re *Regexp) Split(s string, n int) []string {
	if recording {
		defer startTimer(re, len(s)).stop()
	}
	return re.std.Split(s, n)
}

// Expand appends template to dst, with $1 and ${name} replaced by those groups of a match in src.
func (re *Regexp) Expand(dst []byte, template []byte, src []byte, match []int) []byte {
	return re.fallback().Expand(dst, template, src, match)
}

// ExpandString is like [Regexp.Expand], but for strings.
func (re *Regexp) ExpandString(dst []byte, template string, src string, match []int) []byte {
	return re.fallback().ExpandString(dst, template, src, match)
}

// NumSubexp returns the number of groups, not counting the whole match.
func (re *Regexp) NumSubexp() int {
	return re.fallback().NumSubexp()
}

// SubexpNames returns the name of each group, from group 0. The caller must not change the slice.
func (re *Regexp) SubexpNames() []string {
	return re.fallback().SubexpNames()
}

// SubexpIndex returns the number of the first group called name, or -1.
func (re *Regexp) SubexpIndex(name string) int {
	return re.fallback().SubexpIndex(name)
}
