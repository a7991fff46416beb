package serve

import (
	"context"
	"fmt"
	"strings"

	"github.com/yuin/goldmark"
	"github.com/yuin/goldmark/extension"
	"github.com/yuin/goldmark/parser"

	"github.com/rulegen/rulegen/docs"
)

// guide returns a page of rulegen's manual, such as "guide.md", as HTML. Each heading has an id,
// for the links that name it.
func (s *Server) guide(_ context.Context, _ *workspace, args struct{ Page string }) (string, error) {
	source, err := docs.Pages.ReadFile(args.Page)
	if err != nil {
		return "", fmt.Errorf("the manual has no page %s", args.Page)
	}
	var html strings.Builder
	markdown := goldmark.New(goldmark.WithExtensions(extension.Table), goldmark.WithParserOptions(parser.WithAutoHeadingID()))
	err = markdown.Convert(source, &html)
	return html.String(), err
}
