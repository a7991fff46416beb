package support

import (
	"bytes"
	"go/scanner"
	"go/token"
	"sync"
)

// optionalNames returns the names of the runtime's methods that have the directive //rulegen:optional.
var optionalNames = sync.OnceValue(func() map[string]bool {
	names := map[string]bool{}
	for _, f := range source() {
		for _, p := range f.parts {
			if len(p.names) > 0 && p.names[0] == requested(p.names[0].name) {
				names[p.names[0].name] = true
			}
		}
	}
	return names
})

// optionalMethodsIn returns the symbols of the optional methods that the Go source may use: by a
// call, as a method value, or by listing one in an interface.
func optionalMethodsIn(source []byte) map[symbol]bool {
	symbols := map[symbol]bool{}
	for name := range optionalNames() {
		if !bytes.Contains(source, []byte(name)) {
			continue
		}
		var tokens scanner.Scanner
		tokens.Init(token.NewFileSet().AddFile("", -1, len(source)), source, nil, 0)
		for _, kind, text := tokens.Scan(); kind != token.EOF; _, kind, text = tokens.Scan() {
			if kind != token.IDENT || text != name {
				continue
			}
			// In f(g()), g may return several values, so one argument can stand for any number.
			if count := countArguments(tokens); count > 1 {
				// In a method expression, as in T.Name(t, a, b), the first argument is the receiver.
				symbols[called(name, count)], symbols[called(name, count-1)] = true, true
			} else {
				symbols[requested(name)] = true
			}
		}
	}
	return symbols
}

// countArguments returns the length of the list in parentheses that comes next in tokens, or 0 if
// something else does. It reads a copy of the scanner, so the caller's stays where it is.
func countArguments(tokens scanner.Scanner) (count int) {
	_, previous, _ := tokens.Scan()
	if previous != token.LPAREN {
		return 0
	}
	for depth := 1; depth > 0; {
		_, kind, _ := tokens.Scan()
		if depth == 1 && kind != token.RPAREN && (previous == token.LPAREN || previous == token.COMMA) {
			count++
		}
		switch previous = kind; kind {
		case token.LPAREN, token.LBRACK, token.LBRACE:
			depth++
		case token.RPAREN, token.RBRACK, token.RBRACE:
			depth--
		case token.EOF:
			return 0
		}
	}
	return count
}
