package syntax

// A kind is what the scanner knows of a token. Most keywords are plain words to it, because they
// count only in their own place.
type kind uint8

const (
	endOfFile kind = iota
	invalid        // already reported
	word
	number // an integer, a fraction or a duration
	quoted
	wholeText // an f-string with nothing to compute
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

// ClosingQuotes returns the quotes that may close a typographic one, or "" for any other character.
func ClosingQuotes(open rune) string { return curlyQuotes[open] }

// curlyQuotes maps each typographic quote to the quotes that may close it.
var curlyQuotes = map[rune]string{
	'“': `”“"`, '”': `”“"`, '„': `“”"`, '«': "»", '»': "«", '「': "」", '『': "』", '＂': `＂"`,
	'‘': "’‘'", '’': "’‘'", '‚': "‘’'", '＇': "＇'", '｀': "｀`",
}
