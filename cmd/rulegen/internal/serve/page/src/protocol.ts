// The JSON of the server's requests and replies. The corresponding Go types in package serve document the fields.
import type { DiskFile, Draft } from "./drafts";

export interface FileInfo {
  path: string;
  kind: "rules" | "csv" | "workbook" | "text";
  folders: string[];
  stamp: string;
  declares: string[];
  hasTests: boolean;
}

export interface Listing {
  module: string;
  dir: string;
  start: string;
  stamp: string;
  files: FileInfo[];
  maxUpload: number;
  temporaryPort: boolean;
}

export interface SheetView {
  name: string;
  separator: string;
  header: number;
  rows: string[][];
}

export interface Doc extends DiskFile {
  readOnly: boolean;
  sheets: SheetView[];
}

export interface Place {
  path: string;
  line: number;
  sheet?: string;
  column?: number;
  from?: number;
  length?: number;
}

export interface Note {
  at: Place;
  message: string;
}

export interface Problem extends Note {
  kind: "error" | "warning" | "gap" | "overlap";
  hint: string;
  notes: Note[];
  facts: string[];
  fixes: Note[];
}

export interface Field {
  name: string;
  key: string;
  kind: "record" | "list" | "choice" | "json" | "bool" | "text" | "whole" | "number" | "duration" | "time" | "date";
  optional: boolean;
  choices: string[];
  fields: Field[];
}

export interface Edge {
  from: string;
  to: string;
  calls: boolean;
  labels: string[];
}

export interface Declaration {
  name: string;
  kind: "rule" | "ruleset" | "regex" | "regexset" | "flow";
  at: Place;
  doc: string;
  params: Field[];
  tables: string[];
  pattern: string;
  states: Note[];
  edges: Edge[];
}

export interface Checked {
  problems: Problem[];
  declarations: Declaration[];
}

export interface Operand {
  name: string;
  text: string;
}

export interface Step {
  at: Place;
  kind: "rule" | "otherwise" | "let" | "call";
  name: string;
  outcome: "fired" | "no" | "value" | "error";
  clause?: string;
  values?: Operand[];
  text?: string;
  steps?: Step[];
}

export interface Tried {
  text: string;
  error: string;
  fired: Step[];
  steps: Step[];
  explained: boolean;
}

export interface TestResult {
  name: string;
  at: Place;
  passed: boolean;
  output: string;
}

export interface Compared {
  inputs: number;
  changed: number;
  failed: number;
  failure: string;
  changes: { line: number; facts: Operand[]; old: Tried; new: Tried }[];
  totals: { name: string; inputs: number; old: string; new: string; change: string }[];
  never: Step[];
}

export interface Span {
  pattern: number;
  name: string;
  from: number;
  to: number;
  groups: Span[];
}

export interface PatternFault {
  message: string;
  from: number;
  to: number;
}

export interface Searched {
  matches: Span[];
  counts: { pattern: number; name: string; count: number }[];
  fault?: PatternFault;
  meaning: string;
  strategy: string;
  go: string;
}

export interface Move {
  do: "start" | "hear" | "tick" | "skip";
  text: string;
}

export interface Turn {
  said: string[];
  state: string;
  done: boolean;
  variables: Operand[];
  timed: boolean;
  deadline?: string;
  wait: number;
  error: string;
}

export interface ChatStep {
  move: Move;
  turn: Turn;
}

export interface Kept {
  path: string;
  text: string;
}

export interface Generated {
  problems: Problem[];
  folders: string[];
}

export type GoState = "" | "missing" | "outdated";

export interface Case {
  name: string;
  facts: string;
  why: boolean;
}

interface Cursor {
  path: string;
  offset: number;
}

/** The arguments and the reply of each request. */
export interface Calls {
  files: [object, Listing];
  read: [{ path: string }, Doc];
  save: [object, Generated & { files: Record<string, DiskFile> }];
  merge: [{ path: string; base: string }, Draft];
  download: [Draft, { content: string }];
  folders: [object, string[]];
  create: [{ starter: string; name: string }, string];
  guide: [{ page: string }, string];
  check: [object, Checked];
  colours: [{ path: string }, { from: number; to: number; kind: string }[]];
  complete: [Cursor, { from: number; options: { label: string; detail: string; doc: string }[] }];
  hover: [Cursor, { from: number; to: number; code: string; doc: string }];
  try: [Case, Tried];
  keep: [Case, Kept];
  test: [object, TestResult[]];
  compare: [{ name: string; file: string; data: string; commit: boolean; ignoreUnknown: boolean }, Compared];
  uncommitted: [object, boolean];
  lastCommit: [object, string];
  regex: [{ name: string; pattern: string; text: string; byLine: boolean }, Searched];
  chat: [Move & { name: string; chat: string; build: string }, Turn & { build: string; rules: string }];
  keepChat: [{ name: string; steps: ChatStep[] }, Kept];
  rulesVersion: [object, string];
  goState: [object, GoState];
  generate: [object, Generated];
}
