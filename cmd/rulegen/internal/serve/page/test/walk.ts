// A seeded random walk through all that can happen to unsaved work, which checks that none is lost unasked.
//
// Two windows edit two files, while another program changes and deletes them. Requests, replies and
// storage events arrive late, and the storage is sometimes full. Every edit adds a line that is
// unique, such as "typed12", so the check needs no knowledge of the model: each such line must be on
// disk, in the storage or in a window, until the user undoes or discards it.
import assert from "node:assert/strict";
import type { DiskFile, Draft } from "../src/drafts";

const paths = ["a.rules", "b.rules"];
const linesOf = (text: string) => text.split("\n").filter(Boolean);
const textOf = (lines: Iterable<string>) => [...lines].map((line) => `${line}\n`).join("");

/** A window of the page, as a user works it. */
export interface Page {
  /** The text in the editor of a file. */
  shown(path: string): string;
  /** The texts of a file that the window holds as unsaved work. */
  unsaved(path: string): string[];
  type(path: string, text: string): void;
  discard(path: string): void;
  poll(): Promise<unknown>;
  save(): Promise<unknown>;
  merge(path: string): Promise<unknown>;
  storageChanged(key: string): void;
  warnsOnClosing(): boolean;
}

/** The disk, the server and the browser's storage. */
export class World {
  readonly disk = new Map(paths.map((path) => [path, "first\n"]));
  readonly storage = new Map<string, string>();
  readonly pages: Page[] = [];
  /** Requests, replies and storage events that have not arrived yet. */
  readonly inTransit: (() => void)[] = [];
  storageIsFull = false;
  /** Called with the lines that a save has removed from the disk. */
  onSave: (removed: string[]) => void = () => undefined;

  /** Writes to the storage, and tells the other windows later. Returns false if there is no room. */
  store(writer: Page, key: string, value: string | undefined) {
    if (value !== undefined && this.storageIsFull) return false;
    if (value === this.storage.get(key)) return true;
    if (value === undefined) this.storage.delete(key);
    else this.storage.set(key, value);
    for (const page of this.pages) if (page !== writer) this.inTransit.push(() => this.pages.includes(page) && page.storageChanged(key));
    return true;
  }

  /** Has the server answer a request when it arrives. The reply to a window that has closed never arrives. */
  async request<Reply>(sender: Page, answer: () => Reply) {
    const travel = () => new Promise<void>((arrive) => this.inTransit.push(() => this.pages.includes(sender) && arrive()));
    await travel();
    const reply = answer();
    await travel();
    return reply;
  }

  read(path: string): DiskFile {
    const text = this.disk.get(path);
    if (text === undefined) throw new Refusal(`${path} is gone`);
    return { text, version: `hash of ${text}`, format: "" };
  }

  save(drafts: Map<string, Pick<Draft, "text" | "version">>) {
    for (const [path, { version }] of drafts) if (this.read(path).version !== version) throw new Refusal(`${path} has changed`);
    for (const [path, { text }] of drafts) {
      this.onSave(linesOf(this.read(path).text).filter((line) => !linesOf(text).includes(line)));
      this.disk.set(path, text);
    }
    return { files: Object.fromEntries([...drafts.keys()].map((path) => [path, this.read(path)])) };
  }

  merge(path: string, { base, text }: Pick<Draft, "base" | "text">): Draft {
    const disk = this.read(path);
    const [before, mine] = [linesOf(base), linesOf(text)];
    const kept = linesOf(disk.text).filter((line) => mine.includes(line) || !before.includes(line));
    return { ...disk, base: disk.text, text: textOf(new Set([...kept, ...mine.filter((line) => !before.includes(line))])) };
  }
}

/** The server's answer to a request that it cannot meet. */
export class Refusal extends Error {}

/** Takes one walk. A failure lists the steps that led to it. */
export async function walk(seed: number, steps: number, openPage: (world: World) => Page) {
  let state = seed;
  const below = (n: number) => Math.floor(((state = (Math.imul(state, 1664525) + 1013904223) >>> 0) / 2 ** 32) * n);
  const world = new World();
  const log: string[] = [];
  /** The lines that must not be lost. */
  const wanted = new Set<string>();
  const giveUp = (lines: string[]) => lines.forEach((line) => wanted.delete(line));
  /** For each window and file, the texts that Undo goes back through, and then the text that the user last typed. */
  const histories = [new Map<string, string[]>(), new Map<string, string[]>()];
  const busy = new Set<Page>();
  const deleted = new Map<string, string>();
  const faults: string[] = [];
  world.onSave = (removed) => faults.push(...removed.filter((line) => wanted.has(line)).map((line) => `a save overwrote ${line}`));

  const runCallbacks = () => new Promise(setImmediate);
  const deliver = async (index: number) => {
    world.inTransit.splice(index, 1)[0]?.();
    await runCallbacks();
  };
  const deliverAll = async () => {
    await runCallbacks();
    while (world.inTransit.length > 0) await deliver(0);
  };
  const start = (work: Promise<unknown>) => work.catch((error) => error instanceof Refusal || faults.push(String(error)));
  /** The page never has two saves or polls under way. */
  const queue = (page: Page, work: () => Promise<unknown>) => {
    if (busy.has(page)) return;
    busy.add(page);
    void start(work()).then(() => busy.delete(page));
  };
  const openWindow = async (index: number) => {
    const page = (world.pages[index] = openPage(world));
    histories[index]?.clear();
    queue(page, () => page.poll());
    await deliverAll();
  };
  const onDisk = () => [...world.disk.values(), ...deleted.values()].flatMap(linesOf);
  await openWindow(0);
  await openWindow(1);

  for (let step = 0; step < steps; step++) {
    const [index, path] = [below(2), paths[below(3) >> 1]!];
    const page = world.pages[index]!;
    const shown = page.shown(path);
    if (histories[index]?.get(path)?.at(-1) !== shown) histories[index]?.set(path, [shown]); // The editor was made anew.
    const history = histories[index]!.get(path)!;
    const actions: [weight: number, name: string, act: () => unknown][] = [
      [8, "type", () => {
        if (!shown) return; // The file has not been read.
        wanted.add(`typed${step}`);
        history.push(`${shown}typed${step}\n`);
        page.type(path, history.at(-1)!);
      }],
      [5, "undo", () => {
        if (history.length < 2) return;
        giveUp(linesOf(history.pop()!).slice(-1));
        page.type(path, history.at(-1)!);
      }],
      [1, "discard", () => {
        if (!page.unsaved(path).includes(shown)) return;
        giveUp(linesOf(shown).filter((line) => line.startsWith("typed")));
        page.discard(path);
      }],
      [4, "save", () => queue(page, () => page.save())],
      [4, "poll", () => queue(page, () => page.poll())],
      [3, "merge", () => void start(page.merge(path))],
      [2, "change on disk", () => {
        if (!world.disk.has(path)) return;
        wanted.add(`disk${step}`);
        world.disk.set(path, `disk${step}\n${world.disk.get(path)}`);
      }],
      [1, "move the file away, or back", () => {
        const [from, to] = deleted.size > 0 ? [deleted, world.disk] : [world.disk, deleted];
        const moved = [...deleted.keys(), path][0]!;
        to.set(moved, from.get(moved)!);
        from.delete(moved);
      }],
      [1, "fill or free the storage", () => (world.storageIsFull = !world.storageIsFull && seed % 2 === 0)],
      [1, "reload", () => !page.warnsOnClosing() && !busy.has(page) && openWindow(index)],
      [12, "deliver one message", () => deliver(below(world.inTransit.length))],
      [6, "deliver all messages", deliverAll],
    ];
    const weighted = actions.flatMap((action) => Array<typeof action>(action[0]).fill(action));
    const [, name, act] = weighted[below(weighted.length)]!;
    log.push(`${step}: window ${index + 1}, ${path}: ${name}`);
    await act();
    await runCallbacks();

    const stored = [...world.storage.values()].map((json) => (JSON.parse(json) as Draft).text);
    const inWindows = world.pages.flatMap((page) => paths.flatMap((path) => page.unsaved(path)));
    const present = new Set([...onDisk(), ...[...stored, ...inWindows].flatMap(linesOf)]);
    faults.push(...[...wanted].filter((line) => !present.has(line)).map((line) => `${line} is lost`));
    if (faults.length > 0) assert.fail(`seed ${seed}: ${faults.join(", ")}, after\n${log.join("\n")}`);
  }
}
