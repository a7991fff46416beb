import { workspace } from "vscode";
import { LanguageClient } from "vscode-languageclient/node";

let client: LanguageClient | undefined;

export async function activate(): Promise<void> {
  const [command, ...args] = workspace.getConfiguration("rulegen").get("command", ["rulegen", "lsp"]);
  client = new LanguageClient("rulegen", "rulegen", { command, args }, { documentSelector: [{ scheme: "file", language: "rulegen" }] });
  await client.start();
}

export async function deactivate(): Promise<void> {
  await client?.stop();
}
