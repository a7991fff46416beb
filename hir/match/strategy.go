package match

// Strategy is the way in which a [Matcher] finds matches. docs/regexes.md describes each for users.
type Strategy uint8

// The strategies.
const (
	LiteralStrategy      Strategy = iota // code that compares a few fixed texts
	DictionaryStrategy                   // an Aho-Corasick automaton of many fixed texts
	StraightLineStrategy                 // code that never takes back a choice
	BacktrackingStrategy                 // code that may take back a choice
	DFAStrategy                          // a DFA built while generating
	EngineStrategy                       // the runtime's engine, which runs any pattern from tables
)

func (s Strategy) String() string {
	return [...]string{
		LiteralStrategy: "literal", DictionaryStrategy: "dictionary", StraightLineStrategy: "straight-line code",
		BacktrackingStrategy: "backtracking code", DFAStrategy: "DFA", EngineStrategy: "tables",
	}[s]
}
