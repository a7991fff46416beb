package regex

import "regexp"

// NeedsUnicode reports whether the meaning of the pattern source may depend on the version of Unicode.
func NeedsUnicode(source string) bool { return needsUnicode.MatchString(source) }

// needsUnicode matches the patterns whose meaning depends on the version of Unicode: those with a
// class such as \pL or the flag u, and those that ignore case and may hold a character beyond ASCII.
var needsUnicode = regexp.MustCompile(`\\[pP]|\(\?[a-zA-Z]*u|(?s)\(\?[a-zA-Z]*i.*([^\x00-\x7f]|\\[xu])`)
