import { onceEach } from "@troupe/core";

const PAGE = 32;

type Page<T> = readonly T[];

/**
 * Records by their id, in the order they were added. A map never changes: `with` gives another that
 * shares every page but one, so an operation's finished work costs a command next to nothing.
 */
export class RecordMap<T extends { id: string }> {
  /** Shared with the maps that grew from this one, so it may name places beyond `size`. */
  readonly #places: Map<string, number>;

  private constructor(
    private readonly pages: readonly Page<T>[],
    readonly size: number,
    places: Map<string, number>,
  ) {
    this.#places = places;
  }

  static of<T extends { id: string }>(records: readonly T[]): RecordMap<T> {
    const pages: Page<T>[] = [];
    for (let start = 0; start < records.length; start += PAGE) {
      pages.push(records.slice(start, start + PAGE));
    }
    const places = new Map(records.map(({ id }, place) => [id, place]));
    return new RecordMap(pages, records.length, places);
  }

  get(id: string): T | undefined {
    const place = this.#places.get(id) ?? this.size;
    return this.pages[Math.floor(place / PAGE)]?.[place % PAGE];
  }

  has(id: string): boolean {
    return this.get(id) !== undefined;
  }

  keys(): string[] {
    return this.values().map(({ id }) => id);
  }

  values(): T[] {
    return ([] as T[]).concat(...this.pages);
  }

  /** Adds the record, or replaces the one with its id. */
  with(record: T): RecordMap<T> {
    if (!this.has(record.id)) {
      // A decision that was never stored has added records of its own.
      if (this.#places.size > this.size) return RecordMap.of([...this.values(), record]);
      this.#places.set(record.id, this.size);
    }
    const place = this.#places.get(record.id) as number;
    const index = Math.floor(place / PAGE);
    const page = [...(this.pages[index] ?? [])];
    const pages = [...this.pages];
    page[place % PAGE] = record;
    pages[index] = page;
    return new RecordMap(pages, Math.max(this.size, place + 1), this.#places);
  }

  /** The records that are not the very same in an earlier map. */
  changedSince(earlier: RecordMap<T> | undefined): T[] {
    const changed: T[] = [];
    this.pages.forEach((page, index) => {
      const old = earlier?.pages[index];
      if (page !== old) changed.push(...page.filter((record, place) => record !== old?.[place]));
    });
    return changed;
  }

  /** A query that looks at each page only once. `test` must depend on nothing but the record. */
  static where<T extends { id: string }>(test: (record: T) => boolean) {
    const foundOn = onceEach((page: Page<T>) => page.filter(test));
    return ({ pages }: RecordMap<T>): T[] => {
      const found: T[] = [];
      for (const page of pages) for (const record of foundOn(page)) found.push(record);
      return found;
    };
  }
}
