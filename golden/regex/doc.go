// Package regex tests generated matchers end to end: it compiles them in a scratch module, and
// compares their answers with those of package regexp.
package regex
