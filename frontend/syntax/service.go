package syntax

// A Service is `service Name { Rules }`.
type Service struct {
	Header
	Rules []*Name
}

func (*Service) decl() {}

// service = "service" name "{" { name [ "," ] } "}" .
func (p *parser) service() *Service {
	service := &Service{Header: p.header("a service")}
	p.items("and the rules that the service offers", p.atName, p.atDecl, func() {
		for {
			service.Rules = append(service.Rules, p.name("the name of a rule or rule set"))
			switch {
			case p.atOnLine("("):
				p.fail(p.here(), "a service lists only the names of rules", "leave out the parameters")
			case p.atOnLine("."):
				p.fail(p.here(), "a service lists the rules of its own package", "write a rule here that calls the other package's, and list that")
			case !p.accept(",") || p.tok.startsLine || p.at("}"):
				return
			}
		}
	})
	service.Range = p.since(service.Range)
	return service
}

// traced = "traced" ( rule | ruleset ) .
func (p *parser) traced() NamedDecl {
	doc := p.tok.doc
	start := p.advance()
	var decl NamedDecl
	switch {
	case p.at("rule"):
		decl = p.rule()
	case p.at("ruleset"):
		decl = p.ruleSet()
	default:
		p.expectedKeyword(`"rule" or "ruleset" after "traced"`, "rule", "ruleset")
	}
	head := decl.Head()
	head.Range, head.Doc, head.Traced = start.To(head.Range), doc, true
	return decl
}
