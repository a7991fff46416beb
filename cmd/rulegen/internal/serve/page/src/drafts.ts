// The model of unsaved work. It has no DOM and no network, so test/model.ts can run it at random.
//
// Three values describe a file: the text that the user sees, the version of the file from which
// that text was made (its base), and the version that is on disk now.
//
//   text equals base             no draft: the page follows the disk
//   base is the disk's version   a draft that can be saved
//   base is an older version     a conflict: the server refuses to save until it is merged or discarded
//
// Two rules keep text from being lost. A text never travels without its base, so an edit made in an
// editor that shows an old version is a conflict, and cannot overwrite the new version. And every
// change names the draft that it started from, so it cannot replace a draft that it has not seen.

/** A text, with the version of the file from which it was made. Line ends are always "\n". */
export interface Draft {
  readonly text: string;
  /** The text of the file when the edit began. */
  readonly base: string;
  /** The server's hash of the file when the edit began. */
  readonly version: string;
  /** The server's description of the file's encoding and line ends when the edit began. */
  readonly format: string;
}

export interface DiskFile {
  text: string;
  version: string;
  format: string;
}

/** Where drafts outlast a reload. All windows of the page share it. */
export interface DraftStorage {
  get(path: string): Draft | undefined;
  /** Stores or deletes a draft. Returns false, and changes nothing, if there is no room. */
  set(path: string, draft: Draft | undefined): boolean;
}

const same = (a?: Draft, b?: Draft) => a?.version === b?.version && a?.text === b?.text;
const unedited = ({ text, version, format }: DiskFile): Draft => ({ text, base: text, version, format });

/** The text of every file, as one window knows it. All maps are keyed by path. */
export class Drafts {
  private disk = new Map<string, Draft>();
  /** This window's copy of the storage. */
  private stored = new Map<string, Draft>();
  /**
   * Drafts that only this window has, because the storage is full or holds another window's draft.
   * `ancestor` is the stored draft from which one was made, and which it may therefore replace.
   */
  private unstored = new Map<string, { draft: Draft; ancestor?: Draft }>();
  /** The drafts of the save that is under way, with any edits that this window has made to them since. */
  private saving = new Map<string, Draft>();
  /** Identifies the latest read of each file, so that the late reply to an earlier read is ignored. */
  private latestRead = new Map<string, object>();

  constructor(private storage: DraftStorage) {}

  /** The files that have unsaved work. */
  get paths() {
    return [...new Set([...this.stored.keys(), ...this.unstored.keys()])];
  }

  /** Whether closing this window would lose work. */
  get hasUnstored() {
    return this.unstored.size > 0;
  }

  /** Returns the unsaved work on a file, if there is any. */
  get(path: string) {
    return this.unstored.get(path)?.draft ?? this.stored.get(path);
  }

  /** Returns the unsaved work on all files. */
  all() {
    return new Map(this.paths.map((path) => [path, this.current(path)]));
  }

  /** Returns what an editor should show for a file: the unsaved work, or else the file as it was last read. */
  current(path: string): Draft {
    return this.get(path) ?? this.saving.get(path) ?? this.disk.get(path) ?? { text: "", base: "", version: "", format: "" };
  }

  /** Reports whether a file has changed on disk since its draft was begun. */
  inConflict(path: string) {
    const [draft, disk] = [this.get(path), this.disk.get(path)];
    return draft !== undefined && disk !== undefined && draft.version !== disk.version;
  }

  /** Updates this window's copy of a file's stored draft, which another window may have changed. */
  syncWithStorage(path: string) {
    const draft = this.storage.get(path);
    if (draft) this.stored.set(path, draft);
    else this.stored.delete(path);
    return draft;
  }

  /**
   * Replaces the draft `from` with `to`, which was made from it. Every change to unsaved work comes here.
   * If another window has stored a different draft meanwhile, both survive: `to` stays in this window.
   * If this window alone holds a different draft, the change is out of date and is ignored.
   */
  replace(path: string, from: Draft, to: Draft) {
    const own = this.unstored.get(path);
    if (own && !same(own.draft, from)) return;
    if (same(this.saving.get(path), from)) this.saving.set(path, to);
    const stored = this.syncWithStorage(path);
    const mayOverwrite = !stored || same(stored, from) || same(stored, own?.ancestor);
    const draft = to.text === to.base ? undefined : to;
    this.unstored.delete(path);
    // A browser tells this window of another's write only a moment later. Writing the same draft again could undo that write.
    if (same(stored, draft)) return;
    if (mayOverwrite && this.storage.set(path, draft)) this.syncWithStorage(path);
    else if (draft) this.unstored.set(path, { draft, ancestor: mayOverwrite ? stored : undefined });
  }

  /** Drops a draft. Passing the same draft to `restore` undoes that. */
  discard(path: string, draft: Draft) {
    this.replace(path, draft, { ...draft, text: draft.base });
  }

  /** Brings back a discarded draft, unless the file has been edited again. */
  restore(path: string, draft: Draft) {
    if (!this.get(path)) this.replace(path, this.current(path), draft);
  }

  /** Learns what a file holds on disk. Returns the reply, or undefined if a later read or save has overtaken it. */
  async read<File extends DiskFile>(path: string, fetchFile: () => Promise<File>) {
    const [ticket, draft] = [{}, this.get(path)];
    this.latestRead.set(path, ticket);
    const file = await fetchFile();
    if (this.latestRead.get(path) !== ticket) return undefined;
    this.disk.set(path, unedited(file));
    this.syncWithStorage(path); // Another window may have typed on, and its storage event may still be on the way.
    // The disk may hold the draft's text, saved by another window, or its base with other line ends.
    // Neither is a conflict. A draft that is newer than the request is left alone: the reply may be older than it.
    if (draft && same(draft, this.get(path)) && (file.text === draft.text || file.text === draft.base)) {
      this.replace(path, draft, { ...unedited(file), text: draft.text });
    }
    return file;
  }

  /** Has all drafts written, or none. What is typed meanwhile remains as a draft of the saved version. */
  async save<Reply extends { files: Record<string, DiskFile> }>(write: (drafts: Map<string, Draft>) => Promise<Reply>) {
    this.saving = this.all();
    try {
      const reply = await write(new Map(this.saving));
      for (const [path, file] of Object.entries(reply.files)) {
        const latest = this.saving.get(path);
        this.latestRead.delete(path);
        this.disk.set(path, unedited(file));
        if (latest) this.replace(path, latest, { ...unedited(file), text: latest.text });
      }
      return reply;
    } finally {
      this.saving.clear();
    }
  }

  /** Resolves a conflict with what `combine` makes of the draft and the disk. It fails if the draft is edited meanwhile. */
  async merge(path: string, combine: (draft: Draft) => Promise<Draft>) {
    const draft = this.current(path);
    const merged = await combine(draft);
    if (!same(draft, this.get(path))) throw new Error("the file was edited while the changes were being combined. Try again.");
    this.replace(path, draft, merged);
  }
}

/** What one editor shows of a file. The editor's changes are based on that, however old it has become. */
export class EditBuffer {
  private shown: Draft;

  constructor(private drafts: Drafts, readonly path: string) {
    this.shown = drafts.current(path);
  }

  get text() {
    return this.shown.text;
  }

  edit(text: string) {
    const from = this.shown;
    this.shown = { ...from, text };
    this.drafts.replace(this.path, from, this.shown);
  }

  /**
   * Takes the file's current base if the editor already shows the current text, as it does after a save.
   * Returns false if the text differs: the editor must then be made anew, with a new buffer.
   */
  catchUp() {
    const current = this.drafts.current(this.path);
    if (current.text !== this.shown.text) return false;
    this.shown = current;
    return true;
  }
}
