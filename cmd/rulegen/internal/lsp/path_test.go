package lsp_test

import (
	"strings"
	"testing"

	"github.com/rulegen/rulegen/cmd/rulegen/internal/lsp"
)

func TestRespell(t *testing.T) {
	for _, c := range []struct{ path, workingFolder, want string }{
		{`c:\shop\a.rules`, `C:\shop`, `C:\shop\a.rules`},
		{`C:\shop\a.rules`, `c:\shop`, `c:\shop\a.rules`},
		{`c:\work\shop\a.rules`, `C:\Work\Tools\SHOP`, `C:\Work\shop\a.rules`},
		{`c:\work`, `C:\Work\Tools`, `C:\Work`},
		{`c:\shopping\a.rules`, `C:\Shop`, `C:\shopping\a.rules`},
		{`d:\shop\a.rules`, `C:\Shop`, `D:\shop\a.rules`},
		{`\\server\share\a.rules`, `\\SERVER\Share`, `\\SERVER\Share\a.rules`},
	} {
		same(t, lsp.Respell(c.path, c.workingFolder, `\`), c.want)
	}
}

// TestEditorSpellsTheFolderDifferently checks that diagnostics and renaming work when the editor's
// paths differ in letter case from the server's working folder, as they can on Windows.
func TestEditorSpellsTheFolderDifferently(t *testing.T) {
	usual := *lsp.PathsIgnoreCase
	*lsp.PathsIgnoreCase = true
	t.Cleanup(func() { *lsp.PathsIgnoreCase = usual })
	dir := module(t, "")
	t.Chdir(dir)
	c := start(t, strings.ToUpper(dir))

	const faulty = "\n\nrule R() int = unknown\n"
	same(t, c.checked("a.rules", faulty)[0].Range.in(faulty), "unknown")

	const flow = "flow Chat() {\n    var tries = 0\n    state main { tries = 1 }\n}\n"
	c.checked("a.rules", flow)
	var edit workspaceEdit
	c.call("textDocument/rename", c.after("a.rules", "var t", object{"newName": "turns"}), &edit)
	same(t, apply(flow, edit.Changes[c.uri("a.rules")]), "flow Chat() {\n    var turns = 0 was tries\n    state main { turns = 1 }\n}\n")
	c.call("shutdown", nil, nil)
	c.notify("exit", nil)
	same(t, <-c.served == nil, true)
}
