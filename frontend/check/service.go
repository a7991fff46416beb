package check

import (
	"go/types"
	"slices"

	"github.com/rulegen/rulegen/frontend/syntax"
	"github.com/rulegen/rulegen/ir"
)

// service checks that each name in decl is a rule or rule set that a request can call.
func (c *checker) service(decl *syntax.Service) *ir.Service {
	service := &ir.Service{Header: c.header(decl.Name.Value, decl.Doc, decl.Range)}
	if len(decl.Rules) == 0 {
		c.errorf(decl.Name.Range, "the service %s lists no rules", service.Name).Hintf("name them between the braces, as in: service %s { Quote, Screen }", service.Name)
	}
	var ruleNames []string
	for _, d := range c.declarations {
		if d.callable != nil {
			ruleNames = append(ruleNames, d.name())
		}
	}
	for _, name := range decl.Rules {
		offerEach(c, name, ruleNames, func(rule string) *declaration { return c.declared[rule] })
		meaning := c.resolve(name)
		switch d, _ := meaning.(*declaration); {
		case meaning == nil:
			c.errorf(name.Range, "no rule or rule set is named %s", name.Value).Suggest(name.Value, ruleNames)
		case d == nil:
			c.errorf(name.Range, "%s is not a rule or a rule set", name.Value).Hintf("to offer a Go function, write a rule that calls it, and list that")
		case d.callable == nil:
			c.errorf(name.Range, "%s is %s, and a service lists only rules and rule sets", name.Value, d.kind())
		case slices.Contains(service.Rules, d.callable):
			c.errorf(name.Range, "%s is listed twice", name.Value)
		case name.Value == "healthz":
			c.errorf(name.Range, "a service keeps the path /healthz for itself").Hintf("rename the rule")
		default:
			c.checkServable(name, d)
			service.Rules = append(service.Rules, d.callable)
		}
	}
	return service
}

// checkServable reports an error, at its name in a service, if the rule d has a parameter or a result that JSON cannot carry.
func (c *checker) checkServable(name *syntax.Name, d *declaration) {
	signature := d.callable.Sig()
	for _, param := range signature.Params {
		path, t := c.findGoService(param.Name, param.Type, map[types.Type]bool{})
		if t == nil {
			continue
		}
		problem := c.errorf(name.Range, "%s cannot be listed: it needs a Go service as a parameter, and a request cannot carry %s, of type %s", name.Value, path, c.typeName(t))
		if path == param.Name {
			problem.Hintf("list a rule that calls %s, and passes a package-level Go variable as %s", name.Value, path)
		} else {
			problem.Hintf("if the rules do not need that field, tag it `json:\"-\"`")
		}
		problem.Notef(d.at(), "%s is declared here", name.Value)
		return
	}
	if t := signature.Result; t != nil && (ir.KindOf(t) == ir.KindFunc || ir.KindOf(t) == ir.KindOther) {
		c.errorf(name.Range, "%s cannot be listed: JSON cannot carry its result, of type %s", name.Value, c.typeName(t))
	}
}

// findGoService searches the value at path, of type t, for a part for which [ir.IsGoService] holds. It returns
// the path and the type of the first one, or a nil type. seen holds the types already searched.
func (c *checker) findGoService(path string, t types.Type, seen map[types.Type]bool) (string, types.Type) {
	if t == nil || seen[t] || ir.IsPlain(t) || ir.HasOwnReader(t) {
		return "", nil
	}
	seen[t] = true
	if ir.IsGoService(t) {
		return path, t
	}
	switch u := t.Underlying().(type) {
	case interface{ Elem() types.Type }:
		return c.findGoService(path, u.Elem(), seen)
	case *types.Struct:
		for _, field := range ir.InputFields(t) {
			if field.Key == "" || field.Private {
				continue
			}
			if at, found := c.findGoService(path+"."+field.Name, ir.FieldAt(t, field.Index).Type(), seen); found != nil {
				return at, found
			}
		}
	}
	return "", nil
}
