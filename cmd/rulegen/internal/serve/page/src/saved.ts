// What is known of the rules as they are saved on disk: whether their Go is up to date, and whether their tests pass.
import { NoAnswer, messageOf, request } from "./api";
import type { GoState, TestResult } from "./protocol";
import { recall, remember } from "./storage";
import { fileAt, folder, on, store } from "./store";
import { Topic, oneAtATime } from "./timing";

/** Tells that `goState`, `testRuns` or `foldersToTest` has changed. */
export const onSavedState = new Topic();

/** One run of a folder's tests on the saved files. */
export interface TestRun {
  /** The module's stamp when the run began. */
  stamp: string;
  total: number;
  failed: TestResult[];
  /** Why the tests could not be run, or "". */
  error: string;
}

/** The latest run for each folder. */
export const testRuns = new Map<string, TestRun>();
/** The folders whose tests are running, or waiting to. */
export const foldersToTest = new Set<string>();
export const wentWrong = ({ failed, error }: TestRun) => failed.length > 0 || error !== "";

const goStates = new Map<string, { stamp: string; state: GoState }>();

/** Returns the state of the Go of the open file's folder. After a change on disk, it is the old state until the server has answered. */
export const goState = () => goStates.get(folder())?.state ?? "";

const hasTests = (where: string) => store.listing.files.some((file) => file.hasTests && file.folders[0] === where);

const runWaitingTests = oneAtATime(async () => {
  for (const where of foldersToTest) {
    const run: TestRun = { stamp: store.listing.stamp, total: 0, failed: [], error: "" };
    try {
      const results = await request("test", {}, { folder: where });
      testRuns.set(where, { ...run, total: results.length, failed: results.filter(({ passed }) => !passed) });
    } catch (error) {
      if (!(error instanceof NoAnswer)) testRuns.set(where, { ...run, error: messageOf(error) });
    }
    const latest = testRuns.get(where);
    remember(`failing ${where}`, latest && !wentWrong(latest) ? "" : "yes");
    foldersToTest.delete(where);
    if (run.stamp !== store.listing.stamp && hasTests(where)) foldersToTest.add(where); // The result is already out of date. The loop visits an added folder.
    onSavedState.emit();
  }
});

function test(where: string) {
  testRuns.delete(where);
  if (hasTests(where)) foldersToTest.add(where);
  onSavedState.emit();
  runWaitingTests();
}

/** Records that the page has just generated some folders, and runs their tests. */
export function noteGenerated(folders: string[]) {
  for (const where of folders) {
    goStates.set(where, { stamp: "", state: "" });
    test(where);
  }
  survey(); // A folder that these import may still be out of date.
}

/** Brings the state of the open file's folder up to date. Tests that failed, also before a reload, run again after each change on disk. */
const survey = oneAtATime(async () => {
  const [where, { stamp }] = [folder(), store.listing];
  if (!fileAt(store.path) || goStates.get(where)?.stamp === stamp) return;
  const state = await request("goState", {}, { folder: where }).catch(() => undefined); // The poll reports a lost server.
  if (state === undefined || stamp !== store.listing.stamp) return;
  goStates.set(where, { stamp, state });
  if (recall(`failing ${where}`) && testRuns.get(where)?.stamp !== stamp) test(where);
  onSavedState.emit();
});
on.checked.on(survey);
