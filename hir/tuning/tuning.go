// Package tuning holds the thresholds by which lowering and the passes choose the shape of the code
// for rules, flows and tests. They affect speed, size and readability, and never a result. The
// index of a rule set and the regex matchers keep their costs beside their planners.
//
// Each comment says what its value rests on. "Chosen" means that the value is a judgement, and that
// no measurement of it is on record.
package tuning

// The size of generated functions. The Go compiler's time grows faster than a function's length,
// and a long function is hard to review.
const (
	// FunctionLines is the length, as ir.Lines estimates it, above which a rule set, flow or test
	// is split into several functions. Chosen, after functions of 1,800 lines had been observed.
	FunctionLines = 400

	// FunctionCalls is the most functions of a split rule set that one function calls. With more,
	// the calls form a tree. Chosen so that the calls, of about five lines each, fit in FunctionLines.
	FunctionCalls = 50

	// NestingDepth is the most levels by which one chain of `and`, `or` or flow cases is indented.
	// A longer chain is written flat. Chosen for readability.
	NestingDepth = 12

	// PathSteps is the most field and index steps in a path, such as a.b.c, that is written out
	// again for each nil check along it. A longer path continues from a variable, so that the
	// output grows linearly. Chosen to exceed the paths that people write.
	PathSteps = 12
)

// The lines that one rule adds to a function besides its expressions: its comment, its `if`, and
// the recording of its result. Counted from the generated code for each mode of rule set.
const (
	FirstRuleLines  = 6
	AllRuleLines    = 7
	UniqueRuleLines = 9
	SumRuleLines    = 14
)

// The ways to test `x in [constants]`.
const (
	// ChainValues is the most constants that are tested by a chain of ==. Chosen for readability.
	ChainValues = 3

	// SwitchValues is the most constants that are tested by a switch, which Go compiles to a jump
	// table or a binary search. A longer list becomes a static table, because a large switch is
	// slow to compile. Chosen.
	SwitchValues = 64
)

// The limits of passes.
const (
	// InlinedLetNodes is the size, in ir nodes, of the largest let that inline-lets copies to its
	// use. Without a limit, a chain of lets becomes one deep expression, on which generating takes
	// quadratic time. Chosen.
	InlinedLetNodes = 100

	// KnownConditions is the most outcomes of earlier tests that drop-repeated-checks remembers,
	// which bounds its time for each statement. Chosen.
	KnownConditions = 200

	// IntegerInputBits is the narrowest range of inputs, in bits, for which decimals-as-integers
	// writes a fast path. Most real inputs would miss a narrower one. Chosen.
	IntegerInputBits = 10

	// IntegerOperations is the most operations in an expression that decimals-as-integers rewrites.
	// Each sum repeats its operands' denominators, so the integer form grows quickly. Chosen.
	IntegerOperations = 16

	// ScaledPower is the highest power that estimate-floats computes in scaled integers. Derived:
	// a float is scaled by 10,000, so the fourth power of 1.0 already exceeds the 53 bits of a float64.
	ScaledPower = 3
)

// RulesTracedInFull is the size of the largest rule set whose trace lists every rule up to the one
// that fires. A larger set uses its index, if it has one: a step takes about 150 bytes of JSON, so a
// full trace of this many rules is already 30 kB, and a reader learns little from it.
const RulesTracedInFull = 200
