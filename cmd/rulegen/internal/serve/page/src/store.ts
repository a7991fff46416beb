// The module as the page knows it: its files, the open one, and what the checker says.
import { messageOf, request } from "./api";
import { changedInAnotherTab, drafts, recall, remember, restoreDrafts, setDraft } from "./drafts";
import type { Calls, Checked, Doc, FileInfo, Listing, Place, Step } from "./protocol";
import { Topic, afterPause, oneAtATime } from "./timing";

export const on = {
  /** The list of files, the open one, or its content, other than by typing. */
  files: new Topic(),
  /** Anything that a result depends on. */
  edited: new Topic(),
  checked: new Topic(),
  /** The rules that were tried in the case that is shown. */
  marked: new Topic<Step[]>(),
  revealed: new Topic<Place>(),
  /** Why the server cannot be used, or "". */
  connection: new Topic<string>(),
};

export const store = {
  listing: { module: "", dir: "", start: ".", stamp: "", files: [], maxUpload: 0 } as Listing,
  path: "",
  /** Counts changes, so that a view can tell that its result is old. */
  revision: 0,
  docs: new Map<string, Doc & { stamp: string; error?: string }>(),
  checks: new Map<string, Checked & { revision: number }>(),
};

export const fileAt = (path: string) => store.listing.files.find((file) => file.path === path);
export const folder = () => fileAt(store.path)?.folders[0] ?? ".";
export const textOf = (path: string) => (drafts.get(path) ?? store.docs.get(path))?.text ?? "";
export const isChecked = () => store.checks.has(folder()) || (store.listing.dir !== "" && store.listing.files.length === 0);
export const problems = () => store.checks.get(folder())?.problems ?? [];

/** Whether a file with unsaved work has been changed or deleted by someone else. */
export function inConflict(path: string) {
  const [draft, doc] = [drafts.get(path), store.docs.get(path)];
  return draft !== undefined && (!fileAt(path) || (doc !== undefined && doc.version !== draft.version));
}

/** Makes a request about the open file's folder, with the unsaved work. */
export function ask<Name extends keyof Calls>(name: Name, args: Calls[Name][0]) {
  const sent = [...drafts].filter(([path]) => fileAt(path)).map(([path, { text, version }]) => [path, { text, version }] as const);
  return request(name, args, { folder: folder(), drafts: Object.fromEntries(sent) });
}

const check = oneAtATime(async () => {
  const [where, revision] = [folder(), store.revision];
  if (!fileAt(store.path) || store.checks.get(where)?.revision === revision) return;
  const checked = await ask("check", {}).catch((error): Checked => {
    const problem = { at: { path: "", line: 0 }, message: messageOf(error), hint: "", notes: [], facts: [], fixes: [] };
    return { problems: [{ ...problem, kind: "error" }], declarations: [] };
  });
  // A half-typed line must not empty the views.
  if (checked.problems.some(({ kind }) => kind !== "warning")) checked.declarations = store.checks.get(where)?.declarations ?? [];
  store.checks.set(where, { ...checked, revision });
  on.checked.emit();
});
const checkSoon = afterPause(250, check);

function changed() {
  store.revision++;
  on.edited.emit();
  checkSoon();
}

export function edit(path: string, text: string) {
  const doc = store.docs.get(path);
  const begun = drafts.get(path) ?? (doc && { base: doc.text, version: doc.version });
  if (!begun || text === textOf(path)) return;
  setDraft(path, { ...begun, text });
  changed();
}

/** Tells all that the text of a file was set from outside its editor. */
export function replaced() {
  changed();
  on.files.emit();
}

async function load({ path, stamp }: FileInfo) {
  if (store.docs.get(path)?.stamp === stamp) return;
  const doc = await ask("read", { path }).catch((error) => ({ version: "", text: "", readOnly: true, sheets: [], error: messageOf(error) }));
  store.docs.set(path, { ...doc, stamp: "error" in doc ? "" : stamp });
  if (drafts.get(path)?.text === doc.text && !("error" in doc)) setDraft(path);
  if (path === store.path) on.files.emit(); // at once, or a key could carry the old text into the new version
}

let wanted = "";

export async function open(path: string) {
  const file = fileAt(path);
  wanted = path;
  if (file) await load(file);
  if (wanted !== path) return;
  store.path = path;
  remember("path", path);
  on.files.emit();
  on.checked.emit();
  check();
}

export async function reveal(at: Place) {
  if (at.path !== store.path) await open(at.path);
  on.revealed.emit(at);
}

let queue = Promise.resolve();

/** Runs work once no save and no look at the disk is under way. */
export function inTurn<T>(work: () => Promise<T>) {
  const done = queue.then(work);
  queue = done.then(() => undefined, () => undefined);
  return done;
}

/** Takes in what has changed on disk. */
export async function refresh() {
  const listing = await request("files", {});
  if (!store.listing.dir) restoreDrafts(listing.dir);
  if (listing.stamp !== store.listing.stamp) await takeIn(listing);
  if (fileAt(store.path) || drafts.has(store.path)) return;
  const rules = listing.files.filter(({ kind }) => kind === "rules");
  const first = (fileAt(recall("path")) ?? rules.find(({ folders }) => folders[0] === listing.start) ?? rules[0])?.path ?? "";
  if (first !== store.path) await open(first);
}

async function takeIn(listing: Listing) {
  store.listing = listing;
  for (const file of listing.files) {
    const doc = store.docs.get(file.path);
    if (doc && file.kind === "workbook") doc.stamp = ""; // the rules may name other sheets now
  }
  await Promise.all(listing.files.filter(({ path }) => store.docs.has(path) || drafts.has(path)).map(load));
  replaced();
}

export function watchDisk() {
  let lost = false;
  const look = async () => {
    if (!document.hidden || !store.listing.dir) {
      const trouble = await inTurn(refresh).then(() => "", messageOf);
      if (lost && !trouble) changed();
      lost = trouble !== "";
      on.connection.emit(trouble);
    }
    setTimeout(() => void look(), 1000);
  };
  changedInAnotherTab.on(replaced);
  void look();
}
