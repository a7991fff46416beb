package regex

import "strings"

// nearMisses returns patterns for log lines, each with texts that almost match it: a matching line
// cut at every length, and with each byte changed. Some of the texts go on with the whole line, so
// a search that gives up too early misses a match.
func nearMisses() (examples []example) {
	const host = `(\d{1,3}(?:\.\d{1,3}){3}|\b\w[\w-]*(?:\.\w[\w-]*)*)`
	for _, sample := range []struct{ pattern, line string }{
		{host + ` \[(.*?)\] "(?:(\w+) (.*?)|(.*?))" (\d+) "(.*?)" "(.*?)"`, `10.2.3.4 [1 May] "GET /é b" 200 "-" "curl 8"`},
		{`^(.*) from (.*) to (.*) port (\d+)$`, `copy from a to b from c to 語 port 22`},
		{`(?:(.*?),){10}(\d+)(?: ms)?`, `a,bb,,c,d,e e,f,g,h,i,12 ms`},
		{`(\S+?)aa(.*?)aa(?:aa(.*?)b)*\b`, `xaaaaaa b`},
		{`(?<![\d.])(\d+(?:\.\d+)*) (.*?) (?>"(.*?)")(?= \d)`, `1.22 a "b" "é" 7`},
		{`^(?!.*?~.*?,)(.*?),(.*?)(?<=,b|c);(?=.*?!)`, `a,c,b;d!`},
	} {
		e, line := example{pattern: sample.pattern}, sample.line
		for i := range len(line) {
			changed := line[:i] + "~" + line[i+1:]
			e.texts = append(e.texts, line[:i], changed, line[:i]+"\n"+line, strings.Repeat(changed+"\n", 4)+line+"\n"+line[:i])
		}
		examples = append(examples, e)
	}
	return examples
}
