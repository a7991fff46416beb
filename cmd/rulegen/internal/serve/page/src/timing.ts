// When things happen.

export class Topic<Value = void> {
  private listeners: ((value: Value) => unknown)[] = [];

  on(listener: (value: Value) => unknown) {
    this.listeners.push(listener);
  }

  emit(value: Value) {
    for (const listener of this.listeners) listener(value);
  }
}

/** Returns a function that calls act once there has been a pause in its own calls. */
export function debounce(milliseconds: number, act: () => unknown) {
  let timer = 0;
  return () => {
    clearTimeout(timer);
    timer = window.setTimeout(act, milliseconds);
  };
}

/** Returns a function that starts work or, if that is under way, has it done once more afterwards. */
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
