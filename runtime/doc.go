// Package rulegen supports the code that rulegen generates, and uses only the
// standard library.
//
// Programs use Regex and RegexSet, which every generated regex and set satisfies, with
// Match; Fired and Trace, which Explain and Trace functions return; and Error with its causes, for errors.As and
// errors.Is. A copy has those that go with what its module declares. Everything else is for
// generated code, and changes with the generator.
package rulegen
