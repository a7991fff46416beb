package ir

import "strings"

// Service is `service Name { Rules }`: an HTTP handler that evaluates the rules that it lists.
type Service struct {
	Header
	Rules []Callable
}

func (s *Service) String() string {
	var names []string
	for _, rule := range s.Rules {
		names = append(names, rule.Head().Name)
	}
	return "service " + s.Name + " { " + strings.Join(names, ", ") + " }\n"
}
