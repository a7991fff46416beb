package index

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
)

// A grammar lists templates of conditions. In a template, «a|b» is a random choice, and # becomes a
// number that no other # gets.
type grammar []string

var (
	// quiet holds conditions that cannot fail unless the event is nil.
	quiet = grammar{
		`e.Country «==|==|==|!=» "«DE|FR|US|KP||中国»"`,
		`e.Country «in|in|not in» «["DE", "FR"]|["US", "KP", ""]|Many»`,
		`e.Path startsWith "«/|/api|/api/|/api/v1/users|/api/v1/users/|/img|\xff|\xff\xff»"`,
		`e.Path «==|<|<=|>|>=» "«/api|/api/v1/users|/api/v2|/img/a»"`,
		`e.Amount «==|==|<|<=|>|>=|!=» «0|1|2|3|5|1000|70000|2.5|-1»`,
		`«1|3|1000» «<|>=» e.Amount`,
		`e.Amount «in|not in» «0..2|2..5|4..1000|[1, 3, 1001]»`,
		`e.Count «==|==|<|>» «0|1|2|3|4»`,
		`e.Small «==|<=|>» «-128|-1|0|2|127»`,
		`e.Big «==|<|>=» «0|2|9223372036854775807|18446744073709551615»`,
		`e.Score «==|!=|<|<=|>|>=» «0|0.1|0.5|-0.5|2»`,
		`e.Ratio «==|<|>=» «0.1|0.5»`,
		`«|not »e.«Flag|Other»`,
		`e.At «==|<|<=|>|>=» time("«2026-01-02|2026-01-03|2500-01-01»T00:00:00Z")`,
		`e.Wait «==|<|>» «0s|1s|1m»`,
		`e.Customer «==|!=» nil`,
		`(e.Customer != nil and e.Customer.«Age > 2|Age == 1|Tier == "gold"|Tier startsWith "s"»)`,
		`(e.Customer == nil or e.Customer.Age < 3)`,
		`(e.Customer != nil and «Young(e.Customer)|Older(e.Customer, 3)»)`,
		`(e.Customer.Home.Zip ?? 9) «==|>» «1|2»`,
		`(e.Attrs["os"] ?? "none") == "«ios|none»"`,
		`("os" in e.Attrs and e.Attrs["os"] == "«ios|linux»")`,
		`(e.Count != 0 and 12 / e.Count > «3|4»)`,
		`(e.Flag ? e.Count : e.Small) == «1|2»`,
		`e.Amount «<|>=|==» e.Count`,
		`e.Score «<|>=» e.Ratio`,
		`len(e.Items) «==|>» «0|1|2»`,
		`lower(e.Country) == "«de|us»"`,
		`strings.HasSuffix(e.Path, "«s|/»")`,
		`e.Path «startsWith|contains» e.Country`,
		`len(e.Attrs) «==|>» «0|1»`,
		`any(item > 1 for item in e.Items)`,
		`limit «==|>» «1|2|3»`,
		`«european|not european|items > 1|items == 0|country == "DE"»`,
	}
	searches = grammar{
		`e.Text «contains|contains|contains|not contains|endsWith» "«fox|Fox|ox|kiss|мир|dog|7|\xff| »"`,
		`e.Path contains "«api|users|/v»"`,
		`"«vip|new|gift|»" «in|in|not in» e.Tags`,
	}
	patterns = grammar{
		"e.Text «matches|matches|matches|not matches» `«fox¦dog|[fb]ox|fire(fox)?/\\d+|^box|\\bdog \\d$|a.b|a\\x{FFFD}b|ox.*iss|(?:x¦y*)o»`",
	}
	foldedPatterns = grammar{"e.Text matches `«(?i)kiss|(?i)мир|(?i:f)ox|(?i)fox ¦dog»`"}
	failing        = grammar{
		`e.Customer.«Age > 2|Tier == "gold"|Home.Zip == 1»`,
		`«Young(e.Customer)|Share(6, e.Count) > 1|(e.Small == 2 and Share(e.Count, 0) > 1)»`,
		`e.Attrs["os"] == "ios"`,
		`(e.Small > 0 and e.Items[«0|1»] == 1)`,
		`«12 / e.Count|e.Amount div e.Count|e.Amount * 2» > 3`,
		`«age > 2|ratio > 2|buyer.Age == 1|(e.Flag ? age : 1) == 1»`,
	}
	members = grammar{
		`«0|1|2|-1» «in|in|in|not in» e.Items`,
		`"«a|b|os|»" «in|in|in|not in» e.Attrs`,
		`any(line.SKU «== "a"|== "b"|== ""|in ["a", "c"]|== "c" and line.Count > 0» for line in e.Lines«|| if line.Count != 1»)`,
		`any(line.Count «== 1|== 2|in [0, 300]» for line in e.Lines)`,
		`any(tag == "«vip|new»" for tag in e.Tags)`,
	}
	// inside holds conditions that can fail in an operand that evaluation may skip.
	inside = grammar{
		`sum(«item|item * e.Amount» for item in e.Items) > «0|1|2»`,
		`«Units(e)|max(e.Items)» == «0|1|2|3»`,
		`any(line.Count > «0|1|#» for line in e.Refs)`,
		`any(item > e.Customer.Age + «0|#» for item in e.Items)`,
		`any(«e.Customer.Home.Zip >= 0|Either(e.Flag, e.Customer.Age > 1)» for item in e.Items)`,
		`(e.Small > 0 ? «e.Customer.Home.Zip >= 0|Either(e.Flag, e.Customer.Age > 1)|e.Customer.Age > #» : false)`,
		`(e.Items[e.Customer.Age] ?? «0|#») == 1`,
		`e.Amount «*|+|-|div|%» «3|#» > e.Count`,
	}
	// unused holds conditions that can fail in a value that their result does not depend on.
	unused  = grammar{`(e.Small > 0 ? Either(true, e.Customer.Age > 1) : false)`}
	calling = grammar{
		`e.«Note|Note|Shake|Nudge|Retag»(#)`,
		`e.Try(#) > 1`,
		`«tried > 1|tried == 0|shaken|(e.Other ? tried : 0) == 1|Noted(e)»`,
	}

	// few holds conditions on only those facts whose values TestDeadRulesNeverFire enumerates.
	few = grammar{
		`e.Amount «==|!=|<|<=|>|>=» «0|1|2|3|1.5»`,
		`e.Amount «in|not in» «0..1|1..3|[0, 2]|[1, 2, 3]»`,
		`e.Score «==|!=|<|<=|>|>=» «0|0.5»`,
		`e.«Amount|Score» «<|>=|>|<=|==» e.Count`,
		`«|not »e.Flag`,
		`e.Text «==|!=|<|>=|startsWith|contains|contains|not contains|endsWith» "«a|ab|b|abc»"`,
		"e.Text «matches|not matches» `«ab|a¦b|^a|(?i)ab|ab?c»`",
		`e.Customer «== nil|!= nil|.Age > 0|.Age == 1»`,
		`«Young(e.Customer)|Older(e.Customer, 1)|Older(e.Customer, 0)|big|not big|amount == 1|limit == 1»`,
		`4 div e.Count «>|<=» 2`,
	}
	nudging        = grammar{`e.Nudge(#)`, `nudged`}
	changedByNudge = grammar{`e.Amount == «0|1|2»`, `«|not »e.Flag`, `«big|not big»`, `«|not »e.Flag`}
)

const preamble = `import "strings"
import "example.com/scratch/facts"

const Many = ["AT", "BE", "CH", "DE", "DK", "ES", "FI", "GB", "IT", "NL", "NO", "PL", "PT", "SE", "TR", "UA", "US"]

rule Young(c *facts.Customer) bool = c.Age < 2
rule Older(c *facts.Customer, than int) bool = c.Age > than
rule Either(a, b bool) bool = a or b
rule Units(e *facts.Event) int = sum(line.Count for line in e.Lines)
rule Share(a int, b int) int = a div b
rule Noted(e *facts.Event) bool = e.Note(0) and strings.HasPrefix(e.Path, "/")
`

var lets = []string{
	`european = e.Country in ["DE", "FR"] or e.Other`,
	`country = e.Country`,
	`items = count(item > 0 for item in e.Items)`,
	`buyer = e.Customer`,
	`age = buyer.Age`,
	`ratio = 12 div e.Count`,
	`tried = e.Try(1)`,
	`shaken = e.Shake(2)`,
	`big = e.Amount > 1`,
	`amount = e.Amount`,
	`nudged = e.Nudge(3)`,
}

// An author writes random rule sets.
type author struct {
	*rand.Rand
	numbers int
}

var choice = regexp.MustCompile(`«[^»]*»|#`)

func (a *author) say(g grammar) string {
	text := choice.ReplaceAllStringFunc(g[a.IntN(len(g))], func(form string) string {
		if form == "#" {
			a.numbers++
			return fmt.Sprint(a.numbers)
		}
		options := strings.Split(strings.Trim(form, "«»"), "|")
		return a.say(grammar{options[a.IntN(len(options))]})
	})
	return strings.NewReplacer("¦", "|", " .", ".").Replace(text)
}

// A style says what the rules of one set are made of.
type style struct {
	mode         string
	usual, rare  grammar
	rarity       int // one test in so many is rare
	rules, terms int
	ladder       bool // some rules are a single test
}

func (a *author) test(s style, depth int) string {
	switch n := a.IntN(12); {
	case depth > 0 && n == 0:
		return "(" + a.test(s, depth-1) + " or " + a.test(s, depth-1) + ")"
	case depth > 0 && n == 1:
		return "not (" + a.test(s, depth-1) + a.say(grammar{" «and|or» "}) + a.test(s, depth-1) + ")"
	case s.rare != nil && a.IntN(s.rarity) == 0:
		return a.say(s.rare)
	}
	return a.say(s.usual)
}

func (a *author) ruleSet(name string, s style) string {
	var body strings.Builder
	for i := range s.rules {
		terms := make([]string, s.terms+a.IntN(2))
		for j := range terms {
			terms[j] = a.test(s, 2)
		}
		when, then := strings.Join(terms, " and "), "#"
		switch n := a.IntN(16); {
		case s.ladder && n < 2:
			when = a.say(grammar{`e.Amount «> 1000|> 6|< 0|== 5»`, `e.Customer == nil`, `e.Country == "«KP|D»"`, `e.Score > 1`, `e.Text contains "box"`})
		case n == 2:
			then = "e.Count + #"
		case n == 3 && s.rare != nil && s.mode != "first" && a.IntN(3) == 0:
			then = "(" + a.say(s.rare) + ") ? # : 0"
		}
		fmt.Fprintf(&body, "    \"r%d\": when %s then %s\n", i, when, a.say(grammar{then}))
	}
	if s.mode == "first" {
		body.WriteString("    otherwise -1\n")
	}
	head := fmt.Sprintf("\nruleset %s(e *facts.Event, limit int) %s int {\n", name, s.mode)
	for _, let := range lets {
		name, _, _ := strings.Cut(let, " ")
		if text := body.String(); strings.Contains(text, name) || name == "buyer" && strings.Contains(text, "age") {
			head += "    let " + let + "\n"
		}
	}
	return head + body.String() + "}\n"
}

// file returns a .rules file with a set for each style, and Go that lists them as Sets.
func (a *author) file(styles []style) (rules, list string) {
	rules, list = preamble, adapter+"\nvar Sets = []facts.Set{\n"
	for i, s := range styles {
		rules += a.ruleSet(fmt.Sprint("Set", i), s)
		list += fmt.Sprintf("\tadapt(Set%d, ExplainSet%[1]d),\n", i)
	}
	return rules, list + "}\n"
}

const adapter = `
import (
	"fmt"

	"example.com/scratch/facts"
	"example.com/scratch/internal/rulegen"
)

func adapt[T any](plain func(*facts.Event, int) (T, error), explain func(*facts.Event, int) (T, []rulegen.Fired, error)) facts.Set {
	outcome := func(result T, fired []rulegen.Fired, err error) facts.Outcome {
		o := facts.Outcome{Result: fmt.Sprint(result, fired)}
		if err != nil {
			o.Error = err.Error()
		}
		for _, rule := range fired {
			o.Lines = append(o.Lines, rule.Line)
		}
		return o
	}
	return func(a, b *facts.Event, limit int) (facts.Outcome, facts.Outcome) {
		result, err := plain(a, limit)
		return outcome(result, nil, err), outcome(explain(b, limit))
	}
}
`
