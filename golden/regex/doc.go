// Package regex tests generated matchers end to end: it compiles them in a
// scratch module, and holds their answers against package regexp.
package regex
