package lower

import (
	"fmt"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/hir"
	"github.com/rulegen/rulegen/ir"
)

// letPlace describes the generated code for one let, which is computed at its first use.
type letPlace struct {
	value, known string // the fields that hold the let's value and whether it has been computed
	compute      *hir.Symbol
}

// defineLets declares the struct that holds the lets of one evaluation, if the set needs one. It also
// quotes the lets that were inlined, since the comments on the rules still use their names.
func (s *ruleSet) defineLets(f *function) {
	for _, let := range s.source.InlinedLets {
		f.emit(&hir.Comment{Text: "Computed where it is used: let " + let, Remark: true})
	}
	if s.lets != nil {
		lets := f.define("lets", s.lets.Name, nil)
		lets.Role = hir.Mutable
		f.frame.lets = hir.Address(lets)
	}
}

// useLet emits the code that computes let unless the current evaluation already has, and returns
// the field that holds its value.
func (s *ruleSet) useLet(f *function, let *ir.Let) hir.Expr {
	place := s.letPlace(let)
	compute := &hir.Call{Func: place.compute, Args: s.arguments(f), Effects: s.effects.OfLet(let).CallsGo}
	f.emit(&hir.If{
		Cond:  hir.Not(hir.Field(f.frame.lets, place.known)),
		Guard: true,
		Then:  f.nested(func() { f.fallible(compute, f.inRule) }),
	})
	return hir.Field(f.frame.lets, place.value)
}

// letPlace returns the fields and the function that belong to let, and generates them on first use.
func (s *ruleSet) letPlace(let *ir.Let) letPlace {
	if known, ok := s.letPlaces[let]; ok {
		return known
	}
	kept := letPlace{
		value:   s.letField(let.Name, let.Value.Type()),
		known:   s.letField(ir.Shortened("has"+ir.Capitalized(let.Name), ir.MaxName), ir.Bool),
		compute: s.symbol("Let" + ir.Capitalized(let.Name)),
	}
	s.letPlaces[let] = kept
	f := s.helperWithLets(&hir.Func{
		Name:    kept.compute,
		Doc:     []string{fmt.Sprintf("$name computes let %s = %s", let.Name, let.Value.Base().Source())},
		Results: []types.Type{hir.ErrorType},
	})
	value := f.ownStatement(let.Name, f.value(let.Value))
	f.emit(hir.Set(hir.Field(f.frame.lets, kept.value), value))
	f.emit(hir.Set(hir.Field(f.frame.lets, kept.known), hir.Bool(true)))
	f.returns(hir.Nil)
	return kept
}

// letField adds a field to the struct of lets, and returns the name that it got.
func (s *ruleSet) letField(name string, t types.Type) string {
	for name == "_" || token.IsKeyword(name) || s.letFields[name] {
		name += "_"
	}
	s.letFields[name] = true
	s.lets.Fields = append(s.lets.Fields, &hir.Var{Name: name, Type: t})
	return name
}
