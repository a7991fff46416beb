import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { loadWASM, OnigScanner, OnigString } from "vscode-oniguruma";
import { INITIAL, parseRawGrammar, Registry } from "vscode-textmate";

// Maps a line of rules to its expected tokens, each written as text:scope. The scope is the first word of the token's innermost
// TextMate scope, and tokens without one are left out.
const lines: Record<string, string> = {
  "ruleset 价格(n decimal) unique Quote { // why": "ruleset:storage 价格:entity decimal:support unique:keyword // why:comment",
  '  "a": when n in 1..<2.5 and o.end then 1h30m': '"a":string when:keyword in:keyword 1:constant ..<:keyword 2.5:constant and:keyword then:keyword 1h30m:constant',
  'say f"a {{ {fixed({x: 1}.x, 2)}\\n" + `//`': 'say:keyword f"a :string {{:constant  :string {:punctuation fixed:entity 1:constant 2:constant }:punctuation \\n:constant ":string +:keyword `//`:string',
  "state menu was ask { call pay  again }": "state:storage menu:entity was:keyword call:keyword again:keyword",
  'regexset S from "a" literal comments "#"': 'regexset:storage S:entity from:keyword "a":string literal:keyword comments:keyword "#":string',
  'regexset S from "a.toml" at "r"': 'regexset:storage S:entity from:keyword "a.toml":string at:keyword "r":string',
  "traced ruleset Fee": "traced ruleset:storage Fee:entity",
  "service Shop {": "service:storage Shop:entity",
  "let table = sum(at) - first": "let:keyword =:keyword sum:entity -:keyword",
  "'unclosed": "'unclosed:string",
};

void test("the grammar colours as VS Code would", async () => {
  await loadWASM(readFileSync(require.resolve("vscode-oniguruma/release/onig.wasm")));
  const path = "rulegen.tmLanguage.json";
  const registry = new Registry({
    onigLib: Promise.resolve({ createOnigScanner: (sources) => new OnigScanner(sources), createOnigString: (text) => new OnigString(text) }),
    loadGrammar: () => Promise.resolve(parseRawGrammar(readFileSync(path, "utf8"), path)),
  });
  const grammar = await registry.loadGrammar("source.rulegen");
  assert.ok(grammar);
  for (const [line, want] of Object.entries(lines)) {
    const { tokens, ruleStack } = grammar.tokenizeLine(line, INITIAL);
    const scopes: string[] = tokens.map((token) => token.scopes[token.scopes.length - 1].split(".")[0]);
    const pieces: string[] = [];
    for (let start = 0, i = 0; i < tokens.length; i++) {
      if (scopes[i] === scopes[i + 1]) continue;
      if (scopes[i] !== "source" && scopes[i] !== "meta") pieces.push(`${line.slice(start, tokens[i].endIndex)}:${scopes[i]}`);
      start = tokens[i].endIndex;
    }
    assert.equal(pieces.join(" "), want);
    assert.equal(ruleStack.depth, 1, `${line} runs on into the next line`);
  }
});
