// Events, and helpers that limit how often a function runs.

/** An event to which any number of listeners can subscribe. They are called in the order in which they subscribed. */
export class Topic<Value = void> {
  private listeners: ((value: Value) => unknown)[] = [];

  on(listener: (value: Value) => unknown) {
    this.listeners.push(listener);
  }

  emit(value: Value) {
    for (const listener of this.listeners) listener(value);
  }
}

/** Returns a function that calls `act` after a delay. Calling it again during the delay restarts the delay. */
export function debounce(milliseconds: number, act: () => unknown) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(act, milliseconds);
  };
}

/** Returns a function that starts `work`. Any calls that come while `work` is running cause one more run after it has finished. */
export function oneAtATime(work: () => Promise<void>) {
  let [running, wanted] = [false, false];
  const drain = async () => {
    running = true;
    try {
      while (wanted) {
        wanted = false;
        await work();
      }
    } finally {
      running = false;
    }
  };
  return () => {
    wanted = true;
    if (!running) void drain();
  };
}
