package ir

import (
	"strconv"
	"strings"
)

// GroupField is a field of the struct that a regex's Parse returns.
type GroupField struct {
	Name   string // the Go name, which is exported and unique in the struct
	Group  string // the name in the pattern
	Groups []int  // the numbers of the groups with that name; the field gets the first non-empty one
}

// GroupFields returns a field for each name of a group, in the order of the pattern.
func (r *Regex) GroupFields() []GroupField {
	var fields []GroupField
	byGroup, taken := map[string]int{}, map[string]int{}
	for index, group := range r.Pattern.Names {
		if group == "" {
			continue
		}
		if i, seen := byGroup[group]; seen {
			fields[i].Groups = append(fields[i].Groups, index)
			continue
		}
		name := FieldName(group)
		taken[name]++
		if taken[name] > 1 {
			name += "_" + strconv.Itoa(taken[name]) // cannot collide, since FieldName removes underscores
		}
		byGroup[group] = len(fields)
		fields = append(fields, GroupField{name, group, []int{index}})
	}
	return fields
}

// initialisms are the words that Go writes in capitals. Users' code names the fields, so this
// list cannot change.
const initialisms = " ACL API ASCII CPU CSS DNS EOF GID GUID HTML HTTP HTTPS ID IP JSON LHS PID QPS RAM RHS RPC " +
	"SLA SMTP SQL SSH TCP TLS TTL UDP UI UID URI URL UTF8 UUID VM XML XMPP XSRF XSS "

// FieldName turns user_id into UserID. The name of a group is ASCII.
func FieldName(group string) string {
	var name string
	for word := range strings.FieldsFuncSeq(group, func(r rune) bool { return r == '_' }) {
		if upper := strings.ToUpper(word); strings.Contains(initialisms, " "+upper+" ") {
			name += upper
		} else {
			name += upper[:1] + word[1:]
		}
	}
	if name == "" || name[0] <= '9' {
		return "Group" + name
	}
	return name
}
