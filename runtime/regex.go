package rulegen

import "iter"

// Regex is satisfied by every generated regex. Methods that *regexp.Regexp
// also has give the same results as there.
type Regex interface {
	// Spans yields the start and end of each match that FindAllStringIndex finds.
	Spans(s string) iter.Seq2[int, int]
	// AppendGroups returns dst with the result of FindStringSubmatchIndex appended.
	AppendGroups(dst []int, s string) []int
	// SpansBytes and AppendGroupsBytes do the same for bytes, which they do not copy.
	SpansBytes(b []byte) iter.Seq2[int, int]
	AppendGroupsBytes(dst []int, b []byte) []int

	Match(b []byte) bool
	MatchString(s string) bool

	Find(b []byte) []byte
	FindIndex(b []byte) []int
	FindString(s string) string
	FindStringIndex(s string) []int
	FindSubmatch(b []byte) [][]byte
	FindSubmatchIndex(b []byte) []int
	FindStringSubmatch(s string) []string
	FindStringSubmatchIndex(s string) []int

	FindAll(b []byte, n int) [][]byte
	FindAllIndex(b []byte, n int) [][]int
	FindAllString(s string, n int) []string
	FindAllStringIndex(s string, n int) [][]int
	FindAllSubmatch(b []byte, n int) [][][]byte
	FindAllSubmatchIndex(b []byte, n int) [][]int
	FindAllStringSubmatch(s string, n int) [][]string
	FindAllStringSubmatchIndex(s string, n int) [][]int

	Expand(dst, template, src []byte, match []int) []byte
	ExpandString(dst []byte, template, src string, match []int) []byte
	ReplaceAll(src, repl []byte) []byte
	ReplaceAllFunc(src []byte, repl func([]byte) []byte) []byte
	ReplaceAllLiteral(src, repl []byte) []byte
	ReplaceAllLiteralString(src, repl string) string
	ReplaceAllString(src, repl string) string
	ReplaceAllStringFunc(src string, repl func(string) string) string
	Split(s string, n int) []string

	NumSubexp() int
	SubexpIndex(name string) int
	SubexpNames() []string
	String() string
	AppendText(b []byte) ([]byte, error)
	MarshalText() ([]byte, error)
}
