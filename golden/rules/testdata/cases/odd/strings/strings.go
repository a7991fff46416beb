// Package strings has the name of a package that generated code imports.
package strings

func Shout(s string) string { return s + "!" }
