// Package openapi writes the OpenAPI 3.1 document of a service. The document is made while
// generating, because the doc comments of rules and types are not known at run time.
package openapi

import (
	"encoding/json"
	"fmt"
	"net/url"
	"strings"

	"github.com/rulegen/rulegen/ir"
	"github.com/rulegen/rulegen/lower/probe"
)

type document struct {
	OpenAPI    string                      `json:"openapi"`
	Info       info                        `json:"info"`
	Servers    []server                    `json:"servers"`
	Paths      ordered[pathItem]           `json:"paths"`
	Components map[string]ordered[*schema] `json:"components"`
}

type info struct {
	Title       string `json:"title"`
	Description string `json:"description,omitempty"`
	Version     string `json:"version"`
}

// A server says where the paths start. Its URL is relative to the document's own, so that it holds
// under any prefix and behind a gateway. Without one, clients would send requests to the host's root.
type server struct {
	URL string `json:"url"`
}

// A pathItem holds the operations of one path, by their HTTP method in lower case.
type pathItem map[string]operation

type operation struct {
	ID          string          `json:"operationId"`
	Description string          `json:"description,omitempty"`
	Parameters  []parameter     `json:"parameters,omitempty"`
	Request     *body           `json:"requestBody,omitempty"`
	Responses   map[string]body `json:"responses"` // by status
}

type parameter struct {
	Name        string  `json:"name"`
	In          string  `json:"in"`
	Description string  `json:"description"`
	Schema      *schema `json:"schema"`
}

// A body describes the JSON of a request or of a response.
type body struct {
	Description string                        `json:"description,omitempty"`
	Required    bool                          `json:"required,omitempty"`
	Content     map[string]map[string]*schema `json:"content"`
}

func jsonBody(description string, s *schema) body {
	return body{Description: description, Content: map[string]map[string]*schema{"application/json": {"schema": s}}}
}

// Document returns the document for service, a declaration of program, as indented JSON.
func Document(program *ir.Program, service *ir.Service) string {
	s := newSchemas(program)
	doc := document{OpenAPI: "3.1.0", Info: info{service.Name, describe(service.Doc), program.Version()}, Servers: []server{{"."}}}
	// All requests come first, so that a type that is both read and written has its plain name in requests.
	requests := make([]*body, len(service.Rules))
	for i, rule := range service.Rules {
		requests[i] = s.request(rule.Sig().Params)
	}
	results := make([]*schema, len(service.Rules))
	for i, rule := range service.Rules {
		results[i] = s.of(probe.ResultType(rule), written)
	}
	trace := s.trace()
	failure := s.add("Error", object([]string{"error"}, member{"error", text("What is wrong.")}, member{"version", version()}, member{"trace", trace}))
	for i, rule := range service.Rules {
		answer := object([]string{"result", "version"}, member{"result", results[i]}, member{"version", version()}, member{"trace", trace})
		if t := probe.ResultType(rule); !ir.IsPlain(t) || ir.KindOf(t) == ir.KindDecimal {
			answer.Properties.add("exact", &schema{Description: `Only if result has a rounded decimal: result again, with "1/3" in its place.`})
		}
		doc.Paths.add("/"+url.PathEscape(rule.Head().Name), pathItem{"post": {
			ID:          rule.Head().Name,
			Description: describe(rule.Head().Doc),
			Parameters:  []parameter{{"trace", "query", "Add the steps that led to the result or error.", typed("boolean")}},
			Request:     requests[i],
			Responses: map[string]body{
				"200":     jsonBody("The result.", s.add(rule.Head().Name+"Answer", answer)),
				"400":     jsonBody("The input is wrong, or lacks a fact that the rules read.", failure),
				"422":     jsonBody("The evaluation failed.", failure),
				"default": jsonBody("Another failure, such as 413 for a body of over 1 MiB.", failure),
			},
		}})
	}
	doc.Paths.add("/healthz", pathItem{"get": {
		ID:        "healthz",
		Responses: map[string]body{"200": jsonBody("The service is running.", object([]string{"status", "version"}, member{"status", oneOfTexts("ok")}, member{"version", version()}))},
	}})
	doc.Components = map[string]ordered[*schema]{"schemas": s.components}
	return layOut(doc)
}

// request describes the body that gives the arguments for params. It returns nil if there are none.
func (s *schemas) request(params []*ir.Var) *body {
	if len(params) == 0 {
		return nil
	}
	arguments := s.of(params[0].Type, read)
	if len(params) > 1 {
		arguments = object(nil)
		arguments.Others = closed
		for _, param := range params {
			arguments.Properties.add(param.Name, s.of(param.Type, read))
			if kind := ir.KindOf(param.Type); kind != ir.KindPointer && kind != ir.KindInterface && ir.NullValue(param.Type) == nil {
				arguments.Required = append(arguments.Required, param.Name)
			}
		}
	}
	request := jsonBody("", arguments)
	request.Required = true
	return &request
}

// trace adds the components for the JSON of the runtime's type Trace, and returns a reference to the outermost.
func (s *schemas) trace() *schema {
	step := object([]string{"file", "line", "outcome"})
	steps := listOf(s.add("Step", step))
	operand := object([]string{"name", "text"}, member{"name", text("")}, member{"text", text("")})
	step.Description = "A rule that was tried, a let that was computed, or a call of a rule or rule set."
	step.Properties = ordered[*schema]{
		{"rule", text("The label of a rule.")},
		{"let", text("The name of a let.")},
		{"call", text("The name of what was called.")},
		{"file", text("")},
		{"sheet", text("The sheet of a row, if the rules come from several of one workbook.")},
		{"line", typed("integer")},
		{"outcome", oneOfTexts("fired", "no", "value", "error")},
		{"clause", text("The part of the condition that was false, or that failed.")},
		{"values", listOf(operand)},
		{"text", text("The value of a let or call.")},
		{"steps", steps},
	}
	return s.add("Trace", object([]string{"name", "version", "steps"}, member{"name", text("")}, member{"version", version()}, member{"steps", steps}))
}

func version() *schema { return text("A hash of the rules, tables and lists.") }

func describe(doc []string) string { return strings.Join(doc, "\n") }

// ordered is a JSON object that keeps its members in the order in which they were added.
type ordered[Value any] []entry[Value]

type entry[Value any] struct {
	key   string
	value Value
}

func (o *ordered[Value]) add(key string, value Value) { *o = append(*o, entry[Value]{key, value}) }

func (o ordered[Value]) MarshalJSON() ([]byte, error) {
	var members []string
	for _, e := range o {
		members = append(members, fmt.Sprintf("%s:%s", marshal(e.key), marshal(e.value)))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}

// marshal returns the JSON of a part of the document, which always has one.
func marshal[Part any](part Part) []byte {
	text, err := json.Marshal(part)
	if err != nil {
		panic(err)
	}
	return text
}
