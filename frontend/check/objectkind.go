package check

// An ObjectKind says what a name refers to. Its value is the phrase that messages and editors show.
type ObjectKind string

// The kinds that code tests for. A local that is only ever described, such as heard, has a phrase of its own.
const (
	ConstObject     ObjectKind = "a constant"
	TypeObject      ObjectKind = "a type"
	RegexObject     ObjectKind = "a regex"
	RegexSetObject  ObjectKind = "a regex set"
	RuleObject      ObjectKind = "a rule"
	RuleSetObject   ObjectKind = "a rule set"
	FlowObject      ObjectKind = "a flow"
	ServiceObject   ObjectKind = "a service"
	BuiltinObject   ObjectKind = "a built-in function"
	FieldObject     ObjectKind = "a field" // of an own type
	ValueObject     ObjectKind = "a value" // one of the texts that an own type lists
	ParameterObject ObjectKind = "a parameter"
	LetObject       ObjectKind = "a let"
	GroupObject     ObjectKind = "a group"
	StateObject     ObjectKind = "a state"
)
