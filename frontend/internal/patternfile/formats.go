package patternfile

import (
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"regexp"
	"slices"
	"sort"
	"strings"

	"github.com/pelletier/go-toml/v2"
	"github.com/pelletier/go-toml/v2/unstable"
	"go.yaml.in/yaml/v3"

	"github.com/rulegen/rulegen/frontend/diag"
)

// A value is a node of a JSON, YAML or TOML file. Unlike the maps that the libraries unmarshal,
// it keeps its position and the order of its keys.
type value struct {
	kind    kind
	at      diag.Range
	text    string // of a scalar; empty for null
	keys    []string
	items   []*value // of a list, or for each key of a table
	inList  bool     // whether the value is an item of a list in the file, and not a top-level document
	misread string   // if set, why text may not be the pattern that its writer meant
}

type kind uint8

const (
	scalar kind = iota
	list
	table
)

func (v *value) get(key string) *value {
	if i := slices.Index(v.keys, key); i >= 0 {
		return v.items[i]
	}
	return nil
}

func (v *value) set(key string, item *value) *value {
	v.keys, v.items = append(v.keys, key), append(v.items, item)
	return item
}

func (v *value) add(item *value) *value {
	v.items, item.inList = append(v.items, item), true
	return item
}

func refuse(at diag.Range, format, cause string) (_ *value, problems diag.List) {
	problems.Errorf(at, "this is not valid %s: %s", format, cause)
	return nil, problems
}

// parseJSON returns a list of all the top-level values of the file, so it also reads JSON Lines.
func parseJSON(source *diag.Source) (*value, diag.List) {
	root := &value{kind: list}
	for checker := json.NewDecoder(strings.NewReader(source.Text)); ; {
		var raw json.RawMessage
		err := checker.Decode(&raw)
		if err == io.EOF {
			return root, nil
		}
		if err != nil {
			end := len(source.Text)
			if fault := new(json.SyntaxError); errors.As(err, &fault) {
				end = min(int(fault.Offset), end)
			}
			return refuse(source.Range(max(end-1, 0), end), "JSON", err.Error())
		}
		decoder := json.NewDecoder(strings.NewReader(string(raw)))
		decoder.UseNumber()
		root.items = append(root.items, jsonValue(source, decoder, int(checker.InputOffset())-len(raw)))
	}
}

// jsonValue reads one value of valid JSON, which starts at offset base of the source.
func jsonValue(source *diag.Source, decoder *json.Decoder, base int) *value {
	start := len(source.Text) - len(strings.TrimLeft(source.Text[base+int(decoder.InputOffset()):], " \t\n,:"))
	token, _ := decoder.Token()
	v := &value{at: source.Range(start, base+int(decoder.InputOffset()))}
	switch token {
	case json.Delim('['):
		for v.kind = list; decoder.More(); {
			v.add(jsonValue(source, decoder, base))
		}
	case json.Delim('{'):
		for v.kind = table; decoder.More(); {
			key := jsonValue(source, decoder, base)
			v.set(key.text, jsonValue(source, decoder, base))
		}
	case nil:
		return v
	default:
		v.text = v.at.Text()
		if v.text[0] == '"' {
			v.text = token.(string)
		}
		if hasHalfCharacter(v) {
			v.misread = `this pattern has half of a UTF-16 pair, such as \ud83d, which no text has; write the whole character, as in \\x{1F600}`
		}
		return v
	}
	_, _ = decoder.Token() // the closing bracket
	return v
}

// hasHalfCharacter reports whether the JSON scalar v has an escape for a lone surrogate, as patterns
// for JavaScript do. Package json silently replaces such an escape by U+FFFD.
func hasHalfCharacter(v *value) bool {
	const replacement = "\uFFFD"
	written := strings.ToLower(v.at.Text())
	return strings.Count(v.text, replacement) > strings.Count(written, replacement)+strings.Count(written, `\ufffd`)
}

var yamlPrefix = regexp.MustCompile(`^(?:yaml: )?(?:line \d+: )?`)

// yamlFaultLine finds the line of a syntax error, by a binary search for the shortest prefix of
// the file that gives the same error. The library's own message names no line, or one near the
// start of the enclosing block.
func yamlFaultLine(source *diag.Source, fault error) diag.Range {
	return source.Line(1 + sort.Search(strings.Count(source.Text, "\n"), func(before int) bool {
		var err error
		for decoder := yaml.NewDecoder(strings.NewReader(source.Text[:source.Line(before+2).Start])); err == nil; {
			err = decoder.Decode(new(yaml.Node))
		}
		return err.Error() == fault.Error()
	}))
}

func parseYAML(source *diag.Source) (_ *value, problems diag.List) {
	root, known := &value{kind: list}, map[*yaml.Node]*value{}
	var convert func(n *yaml.Node) *value
	convert = func(n *yaml.Node) *value {
		v := &value{at: source.Line(n.Line)}
		switch {
		case n.Kind == yaml.AliasNode && known[n.Alias] != nil:
			return known[n.Alias]
		case n.Kind == yaml.AliasNode:
			problems.Errorf(v.at, "*%s stands inside what it names", n.Value)
		case n.Kind == yaml.SequenceNode:
			v.kind = list
			for _, item := range n.Content {
				v.add(convert(item))
			}
			if n.Style&yaml.FlowStyle != 0 && len(n.Content) == 1 && n.Content[0].Kind == yaml.ScalarNode && n.Content[0].Style == 0 {
				v.items[0].misread = "YAML takes these brackets for a list, and the pattern is what they hold; put single quotes around the brackets or, for a list, inside them"
			}
		case n.Kind == yaml.MappingNode:
			v.kind = table
			var merged []*value
			for pair := range slices.Chunk(n.Content, 2) {
				key, item := convert(pair[0]), convert(pair[1])
				if pair[0].Tag == "!!merge" {
					merged = append(merged, item)
				} else {
					v.set(key.text, item)
				}
			}
			v.merge(merged)
		case n.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
			// The line end that closes a block is how YAML is laid out, and no part of a pattern.
			v.text = strings.TrimSuffix(n.Value, "\n")
		case n.Tag != "!!null":
			v.text = n.Value
		}
		if n.Kind == yaml.ScalarNode && n.Style == 0 && isCutByComment(source, n) {
			v.misread = "YAML takes this # for the start of a comment, and no part of the pattern; put the pattern in single quotes, or a space after the #"
		}
		if n.Style&yaml.TaggedStyle != 0 && !strings.HasPrefix(n.Tag, "!!") {
			v.misread = "YAML takes " + n.Tag + " for a tag, and no part of the pattern; put it in single quotes"
		}
		known[n] = v
		return v
	}
	for decoder := yaml.NewDecoder(strings.NewReader(source.Text)); ; {
		var document yaml.Node
		err := decoder.Decode(&document)
		if err == io.EOF {
			return root, problems
		} else if err != nil {
			return refuse(yamlFaultLine(source, err), "YAML", yamlPrefix.ReplaceAllString(err.Error(), ""))
		}
		content := convert(document.Content[0])
		if content.kind != scalar || content.text != "" {
			root.items = append(root.items, content)
		}
	}
}

// patternAfterHash matches the rest of a line if YAML reads it as a comment, but it looks like more
// of a pattern: no space follows the #, or only one word with a backslash does.
var patternAfterHash = regexp.MustCompile(`^[ \t]*#(?:[^\s#]|\s+\S*\\\S*\s*$)`)

// isCutByComment reports whether the unquoted scalar n is followed by a comment that looks like the rest of its pattern, as in: order #\d+
func isCutByComment(source *diag.Source, n *yaml.Node) bool {
	if n.Line < 1 {
		return false
	}
	line := source.Line(n.Line).Text()
	if len(line) > maxCommentedLine || !strings.Contains(line, "#") {
		return false
	}
	runes := []rune(line)
	rest, found := strings.CutPrefix(string(runes[min(n.Column-1, len(runes)):]), n.Value)
	return found && patternAfterHash.MatchString(rest)
}

// maxCommentedLine is the longest line that isCutByComment examines. A longer one was written by
// a program, and may hold so many scalars that examining each would take quadratic time.
const maxCommentedLine = 10_000

// merge implements YAML's <<: it copies to v each key of the other tables that v does not have.
func (v *value) merge(others []*value) {
	for _, other := range others {
		if other.kind == list {
			v.merge(slices.DeleteFunc(slices.Clone(other.items), func(item *value) bool { return item.kind != table }))
		}
		for i, key := range other.keys {
			if v.get(key) == nil {
				v.set(key, other.items[i])
			}
		}
	}
}

func parseTOML(source *diag.Source) (*value, diag.List) {
	// The low-level parser, which gives positions, accepts duplicate keys. So Unmarshal validates the file first.
	err := toml.Unmarshal([]byte(source.Text), &struct{}{})
	if err != nil {
		line := 1
		if fault := new(toml.DecodeError); errors.As(err, &fault) {
			line, _ = fault.Position()
		}
		return refuse(source.Line(line), "TOML", strings.TrimPrefix(err.Error(), "toml: "))
	}
	t := tomlReader{source: source, children: map[tomlKey]*value{}}
	root := &value{kind: table, at: source.Line(1)}
	var parser unstable.Parser
	parser.Reset([]byte(source.Text))
	for current := root; parser.NextExpression(); {
		switch n := parser.Expression(); n.Kind {
		case unstable.KeyValue:
			t.fill(t.descend(current, n), n.Value())
		case unstable.Table:
			current = t.descend(root, n)
		case unstable.ArrayTable:
			tables := t.descend(root, n)
			tables.kind = list
			current = tables.add(&value{kind: table, at: t.lastKey})
		}
	}
	return root, nil
}

type tomlReader struct {
	source   *diag.Source
	children map[tomlKey]*value
	lastKey  diag.Range
}

type tomlKey struct {
	parent *value
	name   string
}

// descend returns the value that the dotted key of n names, starting from v, and creates any
// missing table on the way. In an array of tables, the key refers to the last element.
func (t *tomlReader) descend(v *value, n *unstable.Node) *value {
	for keys := n.Key(); keys.Next(); {
		if v.kind == list {
			v = v.items[len(v.items)-1]
		}
		key := tomlKey{v, string(keys.Node().Data)}
		t.lastKey = t.rangeOf(keys.Node())
		if t.children[key] == nil {
			t.children[key] = v.set(key.name, &value{kind: table, at: t.lastKey})
		}
		v = t.children[key]
	}
	return v
}

func (t *tomlReader) fill(v *value, n *unstable.Node) {
	switch n.Kind {
	case unstable.Array:
		v.kind = list
		for items := n.Children(); items.Next(); {
			t.fill(v.add(&value{kind: table, at: v.at}), items.Node())
		}
	case unstable.InlineTable:
		for pairs := n.Children(); pairs.Next(); {
			t.fill(t.descend(v, pairs.Node()), pairs.Node().Value())
		}
	case unstable.String:
		v.at = t.rangeOf(n)
		if strings.HasSuffix(strings.TrimRight(v.at.Text(), `'" `), "\n") && bytes.Contains(n.Data, []byte("\n")) {
			v.misread = "the line end before the closing quotes is part of this pattern; close them on its last line"
		}
		fallthrough
	default:
		v.kind, v.text = scalar, string(n.Data)
	}
}

func (t *tomlReader) rangeOf(n *unstable.Node) diag.Range {
	return t.source.Range(int(n.Raw.Offset), int(n.Raw.Offset+n.Raw.Length))
}
