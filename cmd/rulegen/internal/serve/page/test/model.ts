// Tests of the model of drafts. They need no browser: "npm run test:model" runs them.
import assert from "node:assert/strict";
import { test } from "node:test";
import { type Draft, Drafts, EditBuffer } from "../src/drafts";
import { type Page, Refusal, World, walk } from "./walk";

/** A window that uses the model as src/store.ts does, but redraws its editors only when it must. */
class ModelPage implements Page {
  readonly drafts: Drafts;
  private buffers = new Map<string, EditBuffer>();

  constructor(private world: World) {
    this.drafts = new Drafts({
      get: (path) => (world.storage.has(path) ? (JSON.parse(world.storage.get(path)!) as Draft) : undefined),
      set: (path, draft) => world.store(this, path, draft && JSON.stringify(draft)),
    });
    for (const path of world.storage.keys()) this.drafts.syncWithStorage(path);
  }

  private redraw(path: string) {
    if (!this.buffers.get(path)?.catchUp()) this.buffers.set(path, new EditBuffer(this.drafts, path));
  }

  private async read(path: string) {
    await this.drafts.read(path, () => this.world.request(this, () => this.world.read(path))).catch((error) => assert.ok(error instanceof Refusal));
    this.redraw(path);
  }

  shown = (path: string) => this.buffers.get(path)?.text ?? "";
  unsaved = (path: string) => (this.drafts.get(path) ? [this.drafts.current(path).text] : []);
  warnsOnClosing = () => this.drafts.hasUnstored;
  poll = () => Promise.all([...this.world.disk.keys()].map((path) => this.read(path)));

  // There is no redraw here, so the editor goes on showing an old version after its last edit is undone.
  type(path: string, text: string) {
    this.buffers.get(path)?.edit(text);
  }

  discard(path: string) {
    this.drafts.discard(path, this.drafts.current(path));
    this.redraw(path);
  }

  async save() {
    try {
      await this.drafts.save((all) => this.world.request(this, () => this.world.save(all)));
    } finally {
      for (const path of this.buffers.keys()) this.redraw(path);
    }
  }

  async merge(path: string) {
    if (!this.drafts.inConflict(path)) return;
    await this.drafts.merge(path, (draft) => this.world.request(this, () => this.world.merge(path, draft))).catch(() => undefined);
    this.redraw(path);
  }

  storageChanged(path: string) {
    this.drafts.syncWithStorage(path);
    void this.read(path);
  }
}

test("no text is lost unasked, whatever happens in whatever order", async () => {
  for (let seed = 1; seed <= Number(process.env.WALKS ?? 500); seed++) await walk(seed, 150, (world) => new ModelPage(world));
});

// Keeping every draft for ever would pass the walk, so this checks that saved work stops being a draft.
test("a save leaves no draft in any window, but for what was typed meanwhile", async () => {
  const world = new World();
  const [first, second] = [new ModelPage(world), new ModelPage(world)];
  world.pages.push(first, second);
  const finish = async (...work: Promise<unknown>[]) => {
    while (await new Promise(setImmediate).then(() => world.inTransit.length > 0)) world.inTransit.shift()?.();
    await Promise.all(work);
  };
  await finish(first.poll(), second.poll());
  first.type("a.rules", "saved\n");
  await finish(first.save(), second.poll());
  assert.deepEqual([world.disk.get("a.rules"), second.shown("a.rules"), first.drafts.paths, second.drafts.paths], ["saved\n", "saved\n", [], []]);

  first.type("a.rules", "saved again\n");
  const saving = first.save();
  first.type("a.rules", "typed meanwhile\n");
  await finish(saving);
  assert.deepEqual([world.disk.get("a.rules"), second.shown("a.rules"), first.drafts.inConflict("a.rules")], ["saved again\n", "typed meanwhile\n", false]);
});

test("a window that only reads neither writes a draft nor keeps an old one, while another types", async (t) => {
  const world = new World();
  const [typist, reader] = [new ModelPage(world), new ModelPage(world)];
  const read = ({ drafts }: ModelPage, meanwhile = () => {}) => drafts.read("a.rules", () => Promise.resolve(world.read("a.rules")).finally(meanwhile));
  await read(typist);
  const editor = new EditBuffer(typist.drafts, "a.rules");
  editor.edit("1");
  reader.drafts.syncWithStorage("a.rules");
  const writes = t.mock.method(world, "store").mock;
  await read(reader);
  assert.equal(writes.callCount(), 0);

  await read(reader, () => editor.edit("15"));
  assert.deepEqual([reader.unsaved("a.rules"), reader.warnsOnClosing()], [["15"], false]);
});
