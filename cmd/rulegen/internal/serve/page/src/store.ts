// The module as the page knows it: its files, the open file, and what the checker says.
import { NoAnswer, messageOf, request } from "./api";
import { type Draft, Drafts, type EditBuffer } from "./drafts";
import type { Calls, Checked, FileInfo, Listing, Place, SheetView, Step } from "./protocol";
import { draftStorage, openStorage, recall, remember } from "./storage";
import { Topic, debounce, oneAtATime } from "./timing";

/** The events by which the parts of the page learn of changes. */
export const on = {
  /** The list of files or the choice of open file has changed, or a file's text has, other than by typing. */
  files: new Topic(),
  /** A draft or a file on disk has changed, so results that are on show may be out of date. */
  edited: new Topic(),
  /** `store.checks` has a new result for the open file's folder, or another file was opened. */
  checked: new Topic(),
  /** The Try view has run a case. The steps are the rules to mark in the editor. */
  marked: new Topic<Step[]>(),
  /** The user has asked to see a place in the open file. */
  revealed: new Topic<Place>(),
  /** New files were made in the open file's folder, and one of them is now the open file. */
  created: new Topic(),
  /** The server was polled. The value says why that failed, or is "". */
  connection: new Topic<string>(),
};

/** How to show a file that has been read. Its text is in `drafts`. */
interface Layout {
  readOnly: boolean;
  sheets: SheetView[];
  /** The file's stamp when it was read, or "" if it must be read again. */
  stamp: string;
  /** Why the file could not be read. */
  error?: string;
}

const listing: Listing = { module: "", dir: "", start: ".", stamp: "", files: [], maxUpload: 0, temporaryPort: false };

export const store = {
  listing,
  /** The open file. */
  path: "",
  /** Counts edits and changes on disk, so that a view can tell that its result is out of date. */
  revision: 0,
  layouts: new Map<string, Layout>(),
  /** The checker's last result for each folder. */
  checks: new Map<string, Checked & { revision: number }>(),
};

export const drafts = new Drafts(draftStorage);

export const fileAt = (path: string) => store.listing.files.find((file) => file.path === path);
export const folder = () => fileAt(store.path)?.folders[0] ?? ".";
export const isChecked = () => store.checks.has(folder()) || (store.listing.dir !== "" && store.listing.files.length === 0);
export const problems = () => store.checks.get(folder())?.problems ?? [];
export const errors = () => problems().filter(({ kind }) => kind !== "warning");

/** Reports whether a file with unsaved work has been changed or deleted by someone else. */
export function inConflict(path: string) {
  return drafts.get(path) !== undefined && (!fileAt(path) || store.layouts.get(path)?.error !== undefined || drafts.inConflict(path));
}

/** Reports whether some unsaved work could not be found again after this window is closed. */
export function closingLosesWork() {
  return drafts.hasUnstored || (store.listing.temporaryPort && drafts.paths.length > 0);
}

/** Makes a request about a folder. By default it sends the drafts of all files that still exist. */
export function askIn<Name extends keyof Calls>(where: string, name: Name, args: Calls[Name][0], sent: Iterable<[string, Draft]> = [...drafts.all()].filter(([path]) => fileAt(path))) {
  const entries = [...sent].map(([path, { text, version }]) => [path, { text, version }] as const);
  return request(name, args, { folder: where, drafts: Object.fromEntries(entries) });
}

/** Calls `askIn` for the open file's folder. */
export function ask<Name extends keyof Calls>(name: Name, args: Calls[Name][0], sent?: Iterable<[string, Draft]>) {
  return askIn(folder(), name, args, sent);
}

const check = oneAtATime(async () => {
  const [where, revision] = [folder(), store.revision];
  if (!fileAt(store.path) || store.checks.get(where)?.revision === revision) return;
  const checked = await ask("check", {}).catch((error): Checked | undefined => {
    if (error instanceof NoAnswer) return undefined;
    const problem = { at: { path: "", line: 0 }, message: messageOf(error), hint: "", notes: [], facts: [], fixes: [] };
    return { problems: [{ ...problem, kind: "error" }], declarations: [] };
  });
  if (!checked) {
    store.listing.stamp = ""; // A lost server is no error in the rules. The next poll that succeeds will check them again.
    return;
  }
  // Rules with an error have no declarations. Keep the last ones, so that a half-typed line does not empty the views.
  if (checked.problems.some(({ kind }) => kind !== "warning")) checked.declarations = store.checks.get(where)?.declarations ?? [];
  store.checks.set(where, { ...checked, revision });
  on.checked.emit();
});
const checkSoon = debounce(250, check);

function changed() {
  store.revision++;
  on.edited.emit();
  checkSoon();
}

/** Records an editor's new text. */
export function edit(buffer: EditBuffer, text: string) {
  if (text === buffer.text) return;
  buffer.edit(text);
  if (buffer.catchUp()) changed();
  else textReplaced(buffer.path); // The last edit was undone, and the disk has a newer version to show.
}

/** Redraws the page after the text of a file was set from outside its editor. */
export function textReplaced(path: string) {
  changed();
  on.files.emit();
  void reload(path); // The new text may have another separator or header row.
}

/** Reads a file, unless it has been read since it last changed. */
async function load(info: FileInfo): Promise<void> {
  const { path, stamp } = info;
  const known = store.layouts.get(path);
  if (known?.stamp === stamp) return;
  try {
    const version = drafts.get(path)?.version;
    const file = await drafts.read(path, () => ask("read", { path }));
    if (!file) return;
    // The reply has the layout of the draft that was sent, or else of the disk. If a draft has come or gone since, that is the wrong one.
    if (drafts.get(path)?.version !== version) return await load(info);
    store.layouts.set(path, { readOnly: file.readOnly, sheets: file.sheets, stamp });
  } catch (error) {
    if (error instanceof NoAnswer) store.listing.stamp = ""; // The next poll that succeeds will then read the file.
    if (!(error instanceof NoAnswer && known)) store.layouts.set(path, { readOnly: true, sheets: [], stamp: "", error: messageOf(error) });
  }
  if (path === store.path) on.files.emit();
}

/** Reads a file even if its stamp has not changed. */
export async function reload(path: string) {
  const [file, known] = [fileAt(path), store.layouts.get(path)];
  if (known) known.stamp = "";
  if (file) await load(file);
}

/** The path of the latest call of `open`, which wins over earlier calls that are still loading. */
let wanted = "";

export async function open(path: string) {
  const file = fileAt(path);
  wanted = path;
  if (file) await load(file);
  if (wanted !== path) return;
  store.path = path;
  remember(`path ${store.listing.start}`, path);
  on.files.emit();
  on.checked.emit();
  check();
}

export async function reveal(at: Place) {
  if (at.path !== store.path) await open(at.path);
  on.revealed.emit(at);
}

let queue = Promise.resolve();

/** Runs work after all work that was queued before it. Saves and polls are queued, so that they never overlap. */
export function enqueue<T>(work: () => Promise<T>) {
  const done = queue.then(work);
  queue = done.then(() => undefined, () => undefined);
  return done;
}

/** Asks the server for the list of files, reads those that have changed, and opens one if none is open. */
export async function refresh() {
  const listing = await request("files", {});
  if (!store.listing.dir) openStorage(listing.dir, followOtherWindow).forEach((path) => drafts.syncWithStorage(path));
  if (listing.stamp !== store.listing.stamp) await applyListing(listing);
  if (fileAt(store.path) || drafts.get(store.path)) return;
  const rules = listing.files.filter(({ kind }) => kind === "rules");
  const first = (fileAt(recall(`path ${listing.start}`)) ?? rules.find(({ folders }) => folders[0] === listing.start) ?? rules[0])?.path ?? "";
  if (first !== store.path) await open(first);
}

async function applyListing(listing: Listing) {
  store.listing = listing;
  const needed = listing.files.filter(({ path }) => store.layouts.has(path) || drafts.get(path));
  // A workbook is read even if it is unchanged, because the rules may now name other sheets of it.
  await Promise.all(needed.map((file) => (file.kind === "workbook" ? reload(file.path) : load(file))));
  changed();
  on.files.emit();
}

/** The files whose drafts another window has changed, and which this window has not read since. */
const changedElsewhere = new Set<string>();

// The other window may have saved the draft. Reading before redrawing keeps the text from before that save off the screen.
const redrawChangedElsewhere = oneAtATime(async () => {
  const paths = [...changedElsewhere];
  changedElsewhere.clear();
  await Promise.all(paths.map(reload));
  changed();
  on.files.emit();
});

function followOtherWindow(path: string) {
  drafts.syncWithStorage(path);
  changedElsewhere.add(path);
  redrawChangedElsewhere();
}

/** Polls the server every second while the page is visible. */
export function watchDisk() {
  let disconnected = false;
  const poll = async () => {
    if (!document.hidden || !store.listing.dir) {
      const error = await enqueue(refresh).then(() => "", messageOf);
      if (disconnected && !error) changed();
      disconnected = error !== "";
      on.connection.emit(error);
    }
    setTimeout(() => void poll(), 1000);
  };
  void poll();
}
