package syntax

// A kind is the scanner's classification of a token. Keywords have the kind word, like names,
// because most are keywords only in certain places.
type kind uint8

const (
	endOfFile kind = iota
	invalid        // a malformed token, whose error is already reported
	word
	number // an integer, a decimal or a duration
	quoted
	wholeText // an f-string with no {…} in it
	textHead  // of an f-string, up to its first {
	textMiddle
	textTail
	symbol
	comment // only in what the formatter reads
)

type token struct {
	kind       kind
	startsLine bool
	start, end int
	text       string // for a symbol, its ASCII spelling, whatever was written
	value      string // of a string, decoded
	doc        string // the comment directly above, if the token starts its line
}

// reserved lists the words that can never be names.
var reserved = map[string]bool{
	"and": true, "or": true, "not": true, "in": true, "if": true, "else": true, "for": true, "when": true,
	"then": true, "otherwise": true, "let": true, "case": true, "true": true, "false": true, "nil": true,
}

// IsReserved reports whether a word can never be a name.
func IsReserved(word string) bool { return reserved[word] }

// symbols lists the operators and punctuation, longest first.
var symbols = []string{
	"...", "..<", "==", "!=", "<=", ">=", "&&", "||", "..", "??", "<<", ">>", "**",
	"(", ")", "[", "]", "{", "}", ",", ".", ":", "?", "=", "<", ">", "!", "+", "-", "*", "/", "%", "&", "|", "^", ";",
}

// foreignSymbols maps the operators of other languages to ours.
var foreignSymbols = [][2]string{{"===", "=="}, {"!==", "!="}, {"<>", "!="}, {"=>", ">="}, {"=<", "<="}, {":=", "="}}

// lookalikes maps what word processors and Chinese keyboards produce to what was meant.
// Full-width forms of ASCII are not listed: Unicode maps those.
var lookalikes = map[rune]string{
	'。': ".", '、': ",", '【': "[", '】': "]", '《': "<", '》': ">", '〈': "<", '〉': ">",
	'–': "-", '—': "-", '−': "-", '‐': "-", '‑': "-", '…': "..",
	'≤': "<=", '≥': ">=", '≠': "!=", '×': "*", '÷': "/",
}

// ClosingQuotes returns the quotes that may close the typographic quote open, or "" if open is not
// one.
func ClosingQuotes(open rune) string { return curlyQuotes[open] }

// curlyQuotes maps each typographic quote to the quotes that may close it.
var curlyQuotes = map[rune]string{
	'“': `”“"`, '”': `”“"`, '„': `“”"`, '«': "»", '»': "«", '「': "」", '『': "』", '＂': `＂"`,
	'‘': "’‘'", '’': "’‘'", '‚': "‘’'", '＇': "＇'", '｀': "｀`",
}
