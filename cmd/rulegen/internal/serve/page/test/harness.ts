// Runs each browser test against a real "rulegen serve", on a fresh copy of the test module.
import assert from "node:assert/strict";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { type TestContext, after, test } from "node:test";
import { type Browser, type Page, chromium, firefox } from "playwright-core";

const { RULEGEN = "", MODULE = "", CHROMIUM = "chromium", FIREFOX = "firefox-esr", ONLY = "" } = process.env;
const pathOf = (program: string) => execFileSync("sh", ["-c", 'command -v "$0"', program], { encoding: "utf8" }).trim();
const launchers = {
  Chromium: () => chromium.launch({ executablePath: pathOf(CHROMIUM) }),
  // This channel drives an ordinary Firefox, over WebDriver BiDi. Playwright's default needs a patched one.
  // package.json holds Playwright at 1.64, because 1.65 sends a command that Firefox ESR 153 does not know.
  Firefox: () => firefox.launch({ channel: "moz-firefox", executablePath: pathOf(FIREFOX) }),
};
type BrowserName = keyof typeof launchers;

/** The browsers that are running. Each is started by the first test that needs it. */
const browsers: Partial<Record<BrowserName, Browser>> = {};
after(() => Promise.all(Object.values(browsers).map((browser) => browser.close())));

/** A window of the page and the module behind it, with shorthands for what a user does. */
export class Session {
  /** The answer that is given when the page asks for confirmation. */
  confirms = true;

  constructor(readonly page: Page, readonly dir: string, readonly address: string) {}

  read = (name: string) => readFileSync(join(this.dir, name), "utf8");
  write = (name: string, content: string | Buffer) => writeFileSync(join(this.dir, name), content);
  click = (name: string) => this.page.getByRole("button", { name, exact: true }).click();
  field = (name: string) => this.page.getByLabel(name, { exact: true }).locator("visible=true");
  cell = (row: number, column: number) => this.page.locator(`[data-cell="${row - 1}:${column - 1}"]`);
  view = (name: string) => this.page.getByRole("tab", { name }).click();

  /** Waits until a visible element matches the selector and contains the text. */
  see = (selector: string, hasText: string | RegExp = "") => this.page.locator(`${selector} >> visible=true`).filter({ hasText }).first().waitFor();

  open = async (path: string) => {
    await this.page.getByTitle(path, { exact: true }).click();
    await this.page.locator(`nav [aria-current][title="${path}"]`).waitFor();
  };

  /** Replaces the first occurrence of `old` in the text editor, by finding it with Ctrl+F and typing over it. */
  replace = async (old: string, text: string) => {
    const { keyboard } = this.page;
    await this.page.locator(".pane .cm-content").focus();
    for (const key of ["Control+Home", "Control+f"]) await keyboard.press(key);
    await keyboard.type(old);
    for (const key of ["Enter", "Escape"]) await keyboard.press(key);
    await keyboard.insertText(text);
  };

  save = async () => {
    await this.click("Save");
    await this.see(".save-status", /^Saved/);
  };

  typeInCell = async (row: number, column: number, text: string) => {
    await this.cell(row, column).click();
    await this.page.keyboard.type(`${text}\n`);
  };
}

/** Starts "rulegen serve" in a folder. Port 0 stands for the module's usual one. */
export async function serve(dir: string, port = "0") {
  const server = spawn(RULEGEN, ["serve", "-no-browser", "-port", port, "-timeout", "3s"], { cwd: dir, stdio: ["ignore", "pipe", "ignore"] });
  const [address] = (await once(createInterface(server.stdout), "line")) as [string];
  const stop = async () => {
    server.kill("SIGINT");
    await once(server, "exit");
  };
  return { address, stop };
}

type Run = (session: Session, t: TestContext) => Promise<void>;

/** Declares a test of one of the page's main paths, which runs in Firefox as well as in Chromium. */
export function mainPathTest(name: string, run: Run) {
  pageTest(name, run);
  pageTest(`${name} (in Firefox)`, run, "Firefox");
}

/**
 * Declares a browser test. The test also fails if the page throws, opens an alert (as injected script would), or makes a request to
 * another server.
 */
export function pageTest(name: string, run: Run, browserName: BrowserName = "Chromium") {
  if (!new RegExp(ONLY).test(name)) return;
  test(name, async (t) => {
    const browser = (browsers[browserName] ??= await launchers[browserName]());
    const dir = `${MODULE}-copy`; // Every test uses the same path, so that Go's build cache can be reused.
    rmSync(dir, { recursive: true, force: true });
    cpSync(MODULE, dir, { recursive: true });
    const { address, stop } = await serve(dir);
    const context = await browser.newContext({ viewport: { width: 1280, height: 800 } });
    try {
      const page = await context.newPage();
      const session = new Session(page, dir, address);
      const faults: string[] = [];
      context.setDefaultTimeout(Number(process.env.PATIENCE ?? 120_000));
      page.on("pageerror", (error) => faults.push(error.message));
      page.on("dialog", (dialog) => {
        if (dialog.type() !== "confirm") faults.push(dialog.message());
        void (dialog.type() === "confirm" && session.confirms ? dialog.accept() : dialog.dismiss());
      });
      page.on("request", (request) => void (/^(data|blob):/.test(request.url()) || request.url().startsWith(new URL(address).origin) || faults.push(request.url())));
      await page.goto(address);
      await session.see(".problem-list", "No problems").then(() => run(session, t)).catch(async (error) => {
        t.diagnostic(`${faults.join("\n")}\nThe page says:\n${await page.locator("body").innerText()}`);
        throw error;
      });
      assert.deepEqual(faults, []);
    } finally {
      await context.close();
      await stop();
    }
  });
}
