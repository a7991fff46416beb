package history

import (
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

// prelude starts each script in a new repository, with shell functions for the usual steps.
const prelude = `set -e
commit() { git add -A; git -c user.name=t -c user.email=t@example.com commit -qm "$*"; }
put() { mkdir -p "$(dirname "$1")"; printf '%s\n' "$2" > "$1"; }
module() { put "$1/go.mod" "module $2"; }
generated() { put "$1" "// Code generated $2. DO NOT EDIT."; echo 'package a' >> "$1"; echo "$1" >> .gitignore; }
submodule() { (cd "$1"; git init -q; commit inner); git submodule -q add "./$1" "$1"; }
mkdir repo; cd repo; git init -q; module . shop
`

func TestAtCommit(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil || runtime.GOOS == "windows" {
		t.Skip("needs git, a shell and symbolic links")
	}
	const deleted, table = "(deleted)", `ruleset R() all int { table "t.csv" }`
	type files = map[string]string
	for _, c := range []struct {
		name, script, dir string
		env               files // with paths from the repository
		want              files // the whole overlay
		hint, err         string
	}{
		{
			name:   "a link to a file, which led elsewhere then",
			script: `put x/a.rules old; put y/a.rules other; ln -s x/a.rules a.rules; commit 1; ln -sf y/a.rules a.rules`,
			want:   files{"a.rules": "old"},
		},
		{
			name:   "an imported folder behind a link, with a table behind another",
			script: `put a.rules 'import "shop/fees"'; put x/f.rules '` + table + `'; put data/t.csv old; ln -s ../data/t.csv x/t.csv; ln -s x fees; commit 1; put data/t.csv new`,
			want:   files{"fees/t.csv": "old"},
		},
		{
			name:   "a link out of the repository, and a cycle",
			script: `put ../a.rules old; put ../b.go 'package b'; ln -s ../a.rules ../b.go .; ln -s c.rules c.rules; commit 1`,
			want:   files{"a.rules": deleted},
			hint:   "a.rules",
		},
		{
			name:   "a submodule that has moved on",
			script: `put sub/a.rules '` + table + `'; put sub/t.csv old; submodule sub; commit 1; put sub/t.csv new; put sub/n.go new; cd sub; commit 2`,
			dir:    "sub",
			want:   files{"sub/t.csv": "old", "sub/n.go": deleted},
		},
		{
			name:   "a submodule without its history",
			script: `put a.rules 'import "shop/sub"'; put sub/a.rules old; submodule sub; commit 1; rm -rf sub/.git`,
			err:    "the submodule sub was then at commit",
		},
		{
			name:   "such a submodule that nothing imports",
			script: `put a.rules old; put sub/a.rules old; submodule sub; commit 1; rm -rf sub/.git; put a.rules new`,
			want:   files{"a.rules": "old"},
		},
		{
			name:   "ignored rules, table and Go",
			script: `put .gitignore 'i.*'; echo t.csv >> .gitignore; put a.rules '` + table + `'; for f in i.rules i.go t.csv; do put $f x; done; commit 1; put n.go x`,
			want:   files{"i.rules": deleted, "t.csv": deleted, "n.go": deleted},
			hint:   "i.rules, ",
		},
		{
			name:   "what ignored Go imports and embeds",
			script: `put .gitignore i.go; put i.go 'package a; import "shop/b"'; echo '//go:embed e' >> i.go; put b/b.go old; put e old; commit 1; put b/b.go new; put e new`,
			want:   files{"b/b.go": "old", "e": "old"},
		},
		{
			name:   "ignored Go whose source is the same",
			script: `generated g.go 'from q.sql'; put q.sql old; put db/q.sql old; put a.rules old; commit 1; put db/q.sql new; put a.rules new`,
			want:   files{"a.rules": "old"},
		},
		{
			name:   "ignored Go whose header names a changed file",
			script: `module m lib; generated m/g.go 'from q.sql'; put db/q.sql old; commit 1; put db/q.sql new`,
			dir:    "m",
			err:    "repo/db/q.sql has changed",
		},
		{
			name:   "ignored Go whose generator reads a changed file",
			script: `generated g.go 'by gen'; put a.go '//go:generate go run ./gen'; put gen/main.go 'read("r.yaml")'; put r.yaml old; commit 1; put r.yaml new`,
			err:    "r.yaml has changed",
		},
		{
			name:   "a repository inside that is no submodule",
			script: `commit 1; put sub/a.rules old; cd sub; git init -q; commit inner`,
			dir:    "sub",
			want:   files{"sub/a.rules": deleted},
			hint:   "a.rules",
		},
		{
			name:   "rules that Go imports from another module of the workspace",
			script: `module m lib; put go.work 'use .'; echo 'use ./m' >> go.work; put a.go 'package a; import "lib"'; put m/a.rules old; commit 1; put m/a.rules new`,
			want:   files{"m/a.rules": "old"},
		},
		{
			name: "the generated Go of a module that go.mod replaces by a folder",
			script: `module m shop/m; echo 'replace shop/m => ./m' >> go.mod; put a.rules 'import "shop/m"'; put m/a.rules old; put m/a_rules.go 'package m; import "shop/m/s"'; put m/s/s.s old
				commit 1; put m/a.rules new; put m/a_rules.go new; put m/n.go new; put m/s/s.s new`,
			want: files{"m/a_rules.go": `package m; import "shop/m/s"`, "m/n.go": deleted, "m/s/s.s": "old"},
		},
		{
			name:   "such a module that is new",
			script: `put a.rules 'import "lib"'; commit 1; module m lib; echo 'replace lib => ./m' >> go.mod; put m/a.go new`,
			want:   files{},
		},
		{
			name:   "a module that only go.work replaces",
			script: `module m lib; put go.work 'use .'; echo 'replace lib => ./m' >> go.work; put a.rules 'import "lib"'; put m/a.go old; commit 1; put m/a.go new`,
			want:   files{"m/a.go": "old"},
		},
		{
			name:   "a vendored package, and one that it imports",
			script: `put a.rules 'import "x.io/a"'; put vendor/x.io/a/a.go 'package a; import "x.io/b"'; put vendor/x.io/b/b.go old; commit 1; put vendor/x.io/b/b.go new`,
			want:   files{"vendor/x.io/b/b.go": "old"},
		},
		{
			name:   "a replaced module whose vendored copy git lacks",
			script: `module m lib; echo 'replace lib => ./m' >> go.mod; put a.rules 'import "lib"'; put m/a.go old; commit 1; put vendor/lib/a.go new`,
			err:    "HEAD has no copy of vendor/lib",
		},
		{
			name: "embedded files",
			script: `put a.go '//go:embed "a b" all:d */*.txt'; put .gitignore i; for f in 'a b' d/e/f d/gone x/t.txt x/other; do put "$f" old; done; commit 1
				for f in 'a b' d/e/f d/n/n d/i x/t.txt x/other; do put "$f" new; done; rm d/gone`,
			want: files{"a b": "old", "d/e/f": "old", "d/gone": "old", "d/n/n": deleted, "x/t.txt": "old"},
		},
		{
			name:   "the hook of a linked worktree",
			script: `module m lib; put m/a.rules old; commit 1; git worktree add -q second; put second/m/a.rules new`,
			dir:    "second/m",
			env:    files{"GIT_DIR": ".git/worktrees/second", "GIT_INDEX_FILE": ".git/worktrees/second/index"},
			want:   files{"second/m/a.rules": "old"},
		},
		{
			name:   "a work tree that only the environment ties to its repository",
			script: `put a.rules old; commit 1; mv .git ../bare; put a.rules new`,
			env:    files{"GIT_DIR": "../bare", "GIT_WORK_TREE": "."},
			want:   files{"a.rules": "old"},
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			script := exec.Command("sh", "-c", prelude+c.script)
			script.Dir = t.TempDir()
			script.Env = append(repositoryAt(t.Context(), "").env, "GIT_CONFIG_GLOBAL="+os.DevNull)
			if output, err := script.CombinedOutput(); err != nil {
				t.Fatalf("%v\n%s", err, output)
			}
			root := filepath.Join(script.Dir, "repo")
			t.Setenv("GOWORK", "")
			for name, path := range c.env {
				t.Setenv(name, filepath.Join(root, path))
			}
			snapshot, err := AtCommit(t.Context(), filepath.Join(root, c.dir), "HEAD")
			if err != nil || c.err != "" {
				if err == nil || c.err == "" || !strings.Contains(err.Error(), c.err) {
					t.Fatalf("got the error %v, want %q", err, c.err)
				}
				return
			}
			got := files{}
			for path, content := range snapshot.Overlay {
				name := strings.TrimPrefix(path, root+"/")
				got[name] = strings.TrimSpace(string(content))
				if content == nil {
					got[name] = deleted
				}
			}
			if diff := cmp.Diff(c.want, got); diff != "" {
				t.Errorf("-want +got:\n%s", diff)
			}
			if hint := snapshot.Hint(); !strings.Contains(hint, c.hint) || (hint == "") != (c.hint == "") {
				t.Errorf("the hint is %q, want one with %q", hint, c.hint)
			}
		})
	}
}
