/** A ring is remembered until somebody waits, so none is lost while the loop is busy. */
export class Alarm {
  #rang = false;
  #wake = () => {};

  readonly ring = (): void => {
    this.#rang = true;
    this.#wake();
  };

  async wait(ms?: number): Promise<void> {
    let timer: NodeJS.Timeout | undefined;
    if (!this.#rang) {
      await new Promise<void>((resolve) => {
        this.#wake = resolve;
        if (ms !== undefined) timer = setTimeout(resolve, Math.max(0, ms));
      });
    }
    clearTimeout(timer);
    // A `change` may come before its commit, and many are answered with one look.
    await new Promise(setImmediate);
    this.#rang = false;
  }
}
