package ir

import (
	"fmt"
	"iter"
)

// A Panic wraps the value of a panic in the compiler, to say what was being compiled.
type Panic struct {
	Stage string // such as "lowering" or "pass fold-constants"
	Decl  Decl   // nil if the stage was not working on one declaration
	Cause error
}

func (p *Panic) Error() string {
	where := p.Stage
	if p.Decl != nil {
		head := p.Decl.Head()
		where += fmt.Sprintf(" of %s (%s:%d)", head.Name, head.Pos.File, head.Pos.Line)
	}
	return fmt.Sprintf("internal error in %s: %v", where, p.Cause)
}

func (p *Panic) Unwrap() error { return p.Cause }

// asPanic returns a recovered value as a Panic, which it may be already.
func asPanic(recovered any) *Panic {
	switch recovered := recovered.(type) {
	case *Panic:
		return recovered
	case error:
		return &Panic{Cause: recovered}
	}
	return &Panic{Cause: fmt.Errorf("%v", recovered)}
}

// InStage calls run. If run panics, the panic goes on as a [Panic] that names the stage.
func InStage(stage string, run func()) {
	defer func() {
		if recovered := recover(); recovered != nil {
			p := asPanic(recovered)
			if p.Stage == "" {
				p.Stage = stage
			}
			panic(p)
		}
	}()
	run()
}

// Compiling iterates over items, each of which was made from the declaration that declOf returns.
// If the body of the loop panics, the panic goes on as a [Panic] that names the declaration.
func Compiling[Item any](items []Item, declOf func(Item) Decl) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		var current Item
		defer func() {
			if recovered := recover(); recovered != nil {
				p := asPanic(recovered)
				p.Decl = declOf(current)
				panic(p)
			}
		}()
		for _, current = range items {
			if !yield(current) {
				return
			}
		}
	}
}

// EachDecl is [Compiling] for a list of declarations.
func EachDecl[Kind Decl](decls []Kind) iter.Seq[Kind] {
	return Compiling(decls, func(decl Kind) Decl { return decl })
}
