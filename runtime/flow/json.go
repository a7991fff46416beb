package flow

import (
	"iter"
	"maps"
	"slices"
	"strings"

	"github.com/rulegen/rulegen/runtime/record"
)

// This file writes and splits JSON with the help of package record, because encoding/json spends far
// longer on reflection than a flow's few values take. The splitting assumes input that json.Valid has accepted.

const whiteSpace = " \t\r\n"

// appendKey appends `"key":` to an unfinished JSON object, after a comma unless it is the first
// key.
func appendKey(out []byte, key string) []byte {
	return append(record.AppendString(appendComma(out), key), ':')
}

func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

func appendText(out []byte, key, text string) []byte {
	return record.AppendString(appendKey(out, key), text)
}

func appendTagged(out []byte, tag, text string) []byte {
	return append(appendText(append(out, '{'), tag, text), '}')
}

// A jsonValue is the source text of one JSON value, or "" for a value that is absent.
type jsonValue string

func (v jsonValue) isObject() bool  { return strings.HasPrefix(string(v), "{") }
func (v jsonValue) isArray() bool   { return strings.HasPrefix(string(v), "[") }
func (v jsonValue) isMissing() bool { return v == "" || v == "null" }

// text decodes v as a JSON string, and reports whether it is one.
func (v jsonValue) text() (string, bool) {
	if !strings.HasPrefix(string(v), `"`) {
		return "", false
	}
	return record.JSON(v).Text(), true
}

// tagged returns "1s" for v = {"duration":"1s"} and tag = "duration". It reports false unless v is
// an object that has only that key, with a string.
func (v jsonValue) tagged(tag string) (text string, ok bool) {
	for key, member := range v.members() {
		if key != tag {
			return "", false
		}
		text, ok = member.text()
	}
	return text, ok
}

// members yields the keys and values of a JSON object, and nothing if v is not an object.
func (v jsonValue) members() iter.Seq2[string, jsonValue] {
	return func(yield func(string, jsonValue) bool) {
		if !v.isObject() {
			return
		}
		for member := range record.JSON(v).Members() {
			if !yield(member.Key, v.part(member)) {
				return
			}
		}
	}
}

// pick looks up keys in the object v, and stores the value of keys[i] in *found[i] if v has that
// key.
func (v jsonValue) pick(keys []string, found ...*jsonValue) {
	for key, member := range v.members() {
		if i := slices.Index(keys, key); i >= 0 {
			*found[i] = member
		}
	}
}

// object returns the members of v by their keys.
func (v jsonValue) object() map[string]jsonValue { return maps.Collect(v.members()) }

// elements returns the elements of v, which must be a JSON array.
func (v jsonValue) elements() (list []jsonValue) {
	for member := range record.JSON(v).Members() {
		list = append(list, v.part(member))
	}
	return list
}

// part returns the value of a member of v, without copying it.
func (v jsonValue) part(member record.Member) jsonValue { return v[member.Offset:][:len(member.Value)] }
