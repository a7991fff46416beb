package hir

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Expr is an expression with Go's meaning. It cannot fail or panic, because statements before it
// have made the checks, and it has no effect unless it is a [Call] that says so. Expressions may
// be shared, so a pass builds new ones with [Replace] and never changes one in place.
type Expr interface{ isExpr() }

// Var is a parameter or local variable, known by its address. Name is a wish: codegen changes it
// where it would hide or repeat another.
type Var struct {
	Name string
	Type types.Type // needed for a parameter, a field, and a [Define] with no value
	Role Role
}

// Role says what later stages may assume of a variable.
type Role int

// The roles.
const (
	Fixed     Role = iota // no Go call changes it
	Mutable               // a Go call may change it
	Status                // an ok or err that only the next statement reads, so that all can share a name
	Condition             // holds the progress of one `and` or `or`, and may be replaced by its value
)

// Const is a bool, string or number. With no Type it is untyped, as in Go.
type Const struct {
	Value  constant.Value
	Type   types.Type
	Object *types.Const // the Go constant to write in place of the value, if any
	LineOf *ir.Pos      // set where the value is the number of a line
	// Literal is the number as the user wrote it, such as "50_000", if that is also a Go literal
	// with this value. Otherwise Literal is empty.
	Literal string
	// Note tells a reader what an opaque number means. Codegen writes it in a comment beside the number.
	Note string
}

// Zero is the zero value of Type, or an untyped nil if there is no Type.
type Zero struct{ Type types.Type }

// Name is something that a Go package declares. It also serves as a types.Type.
type Name struct {
	Path     string // an import path, which may be the user's own, or Universe, or one that starts with Runtime
	Name     string
	TypeArgs []types.Type
	Object   types.Object // the declaration, if the user's code named it
}

// IsVariable reports whether a Go call may change what n stands for.
func (n *Name) IsVariable() bool {
	_, variable := n.Object.(*types.Var)
	return variable
}

// Paths of a [Name] that are no import paths.
const (
	Universe = ""         // Go's predeclared names
	Runtime  = "$runtime" // the support package; a subpackage is Runtime + "/exact"
)

// Symbol is a package-level name of generated code, known by its address. It also serves as a types.Type.
type Symbol struct {
	Name string
	// Exact says that users know it by this name. Otherwise codegen makes Name unexported and unique.
	Exact bool
}

// Unary is Op X, where Op is !, -, * (token.MUL) or & (token.AND).
type Unary struct {
	Op token.Token
	X  Expr
}

// Binary is X Op Y, for any operator but && and ||.
type Binary struct {
	Op   token.Token
	X, Y Expr
}

// Logical joins two or more Terms with Op, token.LAND or token.LOR. [And] and [Or] build it.
type Logical struct {
	Op    token.Token
	Terms []Expr
}

// Select is X.Name, a field or a method.
type Select struct {
	X    Expr
	Name string
}

// Index is X[Index], on a slice, array, string or map.
type Index struct{ X, Index Expr }

// Call is Func(Args).
type Call struct {
	Func   Expr
	Args   []Expr
	Spread bool
	// Effects says that the call may run the user's Go code or change a variable. Such a call is
	// the whole value of its statement.
	Effects bool
}

// Convert is Type(X).
type Convert struct {
	Type types.Type
	X    Expr
}

// Composite is a literal of a struct, slice, array or map type.
type Composite struct {
	Type  types.Type
	Elems []Elem
	// Static names a list of constants that is only read, and so could be a [Table].
	Static string
}

// Elem is one element of a [Composite], with a Field for a struct and a Key for a map.
type Elem struct {
	Field      string
	Key, Value Expr
}

// In reports whether X is in Set.
type In struct {
	X   Expr
	Set *ConstSet
}

// ConstSet is an [ir.ConstSet] that is not empty.
type ConstSet struct {
	Name   string
	Type   types.Type
	Values []*Const
}

// Matches reports whether Regex matches in the string X.
type Matches struct {
	Regex *ir.Regex
	X     Expr
	// Groups, if not nil, is an array of int. A match fills it as FindStringSubmatchIndex would.
	Groups Expr
}

// MatchFunc is the func(string) bool that [Matches] calls.
type MatchFunc struct{ Regex *ir.Regex }

// Instructions is a program as the text that the runtime reads.
type Instructions struct{ Program pattern.Program }

func (*Var) isExpr()          {}
func (*Const) isExpr()        {}
func (*Zero) isExpr()         {}
func (*Name) isExpr()         {}
func (*Symbol) isExpr()       {}
func (*Unary) isExpr()        {}
func (*Binary) isExpr()       {}
func (*Logical) isExpr()      {}
func (*Select) isExpr()       {}
func (*Index) isExpr()        {}
func (*Call) isExpr()         {}
func (*Convert) isExpr()      {}
func (*Composite) isExpr()    {}
func (*In) isExpr()           {}
func (*MatchFunc) isExpr()    {}
func (*Instructions) isExpr() {}
func (*Matches) isExpr()      {}
func (*DecimalConst) isExpr() {}
func (*Exact) isExpr()        {}

// Underlying returns n: the type is opaque while generating.
func (n *Name) Underlying() types.Type { return n }

// Underlying returns s: the type is opaque while generating.
func (s *Symbol) Underlying() types.Type { return s }

func (n *Name) String() string   { return ExprString(n) }
func (s *Symbol) String() string { return s.Name }
