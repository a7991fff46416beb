package hir

import (
	"go/constant"
	"go/token"
	"go/types"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/ir/pattern"
)

// Expr is an expression that means what it would in Go. It cannot fail or panic, because earlier
// statements have made the necessary checks. It has no side effects unless it is a [Call] with
// Effects set. Several statements may share one node, so a pass must build new nodes with
// [Replace], and never change one in place.
type Expr interface{ isExpr() }

// Var is a parameter or a local variable. Its identity is the *Var pointer, so two variables may
// have the same Name. Codegen alters a name that would clash with another.
type Var struct {
	Name string
	Type types.Type // needed for a parameter, a field, and a [Define] with no value
	Role Role
}

// Role says what later stages may assume of a variable.
type Role int

// The roles.
const (
	Fixed     Role = iota // calls of the user's Go code cannot change the variable
	Mutable               // the variable's address is taken, so a call may change it
	Status                // an ok or err that only the next statement reads; such variables share one name
	Condition             // holds the value so far of one `and` or `or`; a pass may substitute that value
)

// Const is a bool, string or number. With no Type it is untyped, as in Go.
type Const struct {
	Value  constant.Value
	Type   types.Type
	Object *types.Const // the Go constant to write in place of the value, if any
	LineOf *ir.Pos      // the source position, if the value is a line number; see [Line]
	// Literal is the number as the user wrote it, such as "50_000", if that is also a Go literal
	// with this value, or a long text in backquotes. Otherwise Literal is empty.
	Literal string
	// Note tells a reader what an opaque number means. Codegen writes it in a comment beside the number.
	Note string
}

// Zero is the zero value of Type, or an untyped nil if there is no Type.
type Zero struct{ Type types.Type }

// Name refers to a function, variable, constant or type that a Go package declares. It implements
// types.Type, so that it can stand for a type that the generator has not loaded, such as one of the
// runtime.
type Name struct {
	Path     string // an import path, which may be the user's own, or Universe, or one that starts with Runtime
	Name     string
	TypeArgs []types.Type
	Object   types.Object // the declaration, if the user's code named it
}

// IsVariable reports whether n is a package-level variable, which the user's Go code may change.
func (n *Name) IsVariable() bool {
	_, variable := n.Object.(*types.Var)
	return variable
}

// Special values for the Path of a [Name].
const (
	Universe = ""         // Go's predeclared names
	Runtime  = "$runtime" // the support package; a subpackage is Runtime + "/exact"
)

// Symbol is the name of a function, type or table that generated code declares at package level.
// Its identity is the *Symbol pointer. It implements types.Type, so that it can stand for a
// generated struct.
type Symbol struct {
	Name string
	// Exact says that users rely on this name, so codegen must write it unchanged. Otherwise Name
	// is a suggestion, which codegen shortens and makes unique.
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
	// never nested in another expression, so the order of side effects is the order of statements.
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
	// Static is set if the literal is a list of constants that nothing modifies. The pass
	// static-lists then moves the list to a [Table], and Static suggests the table's name.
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

// ConstSet is the list of constants on the right of an `in`. It has at least one value.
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

// MatchFunc is the generated func(string) bool that tests a text against Regex, as a function
// value.
type MatchFunc struct{ Regex *ir.Regex }

// Instructions is the compiled program of a regex. Codegen writes it as a string, which the runtime
// decodes.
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

// Underlying returns n itself, because the generator does not know the structure of the type.
func (n *Name) Underlying() types.Type { return n }

// Underlying returns s itself, because the generator does not know the structure of the type.
func (s *Symbol) Underlying() types.Type { return s }

func (n *Name) String() string   { return ExprString(n) }
func (s *Symbol) String() string { return s.Name }
