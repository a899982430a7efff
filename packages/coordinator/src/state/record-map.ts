import { onceEach } from "@troupe/core";

const BITS = 4;
const WIDTH = 2 ** BITS;

/** A tree with the records, in order, in its leaves. */
type Node<T> = Leaf<T> | Branch<T>;

/**
 * A node never changes, so it caches each query's result, with one bit per item. A node that replaces another
 * copies that cache, and only has to test the changed item.
 */
class Searched {
  /** Two bit masks per query: the items that pass it, and the items that have been tested. */
  readonly #bits: number[];

  constructor(old?: Searched, changed = 0) {
    const bits = old ? old.#bits.slice() : [];
    for (let at = 0; at < bits.length; at++) bits[at] = (bits[at] as number) & ~(1 << changed);
    this.#bits = bits;
  }

  matches<Item>(query: number, items: readonly Item[], test: (item: Item) => boolean): number {
    const bits = this.#bits;
    while (bits.length <= 2 * query) bits.push(0, 0);
    const all = (1 << items.length) - 1;
    let found = bits[2 * query] as number;
    for (let rest = all & ~(bits[2 * query + 1] as number); rest; rest &= rest - 1) {
      const index = lowestBit(rest);
      if (test(items[index] as Item)) found |= 1 << index;
    }
    bits[2 * query] = found;
    bits[2 * query + 1] = all;
    return found;
  }
}

const lowestBit = (bits: number) => 31 - Math.clz32(bits & -bits);

class Leaf<T> extends Searched {
  constructor(
    readonly records: readonly T[],
    old?: Searched,
    changed?: number,
  ) {
    super(old, changed);
  }
}

class Branch<T> extends Searched {
  constructor(
    readonly children: readonly Node<T>[],
    old?: Searched,
    changed?: number,
  ) {
    super(old, changed);
  }
}

let queries = 0;

/**
 * Records by their id, in the order they were added. A map never changes: `with` gives another that
 * shares all but one path of its tree. So a change costs the same in a small and a large operation,
 * and so does finding out what has changed.
 */
export class RecordMap<T extends { id: string }> {
  /** Each id's position. Shared with the maps derived from this one, so it may hold positions beyond `size`. */
  readonly #places: Map<string, number>;

  private constructor(
    private readonly root: Node<T>,
    readonly size: number,
    places: Map<string, number>,
  ) {
    this.#places = places;
  }

  static of<T extends { id: string }>(records: readonly T[]): RecordMap<T> {
    let level = inGroups(records).map((records): Node<T> => new Leaf(records));
    while (level.length > 1) level = inGroups(level).map((children) => new Branch(children));
    const places = new Map(records.map(({ id }, place) => [id, place]));
    return new RecordMap(level[0] ?? new Leaf([]), records.length, places);
  }

  get(id: string): T | undefined {
    return this.#at(this.#places.get(id) ?? this.size);
  }

  has(id: string): boolean {
    return (this.#places.get(id) ?? this.size) < this.size;
  }

  keys(): string[] {
    return this.values().map(({ id }) => id);
  }

  values(): T[] {
    return this.changedSince(undefined);
  }

  /** Adds the record, or replaces the one with its id. */
  with(record: T): RecordMap<T> {
    if (!this.has(record.id)) {
      // Another map, from a decision that was never stored, has already added ids to the shared index, so rebuild.
      if (this.#places.size > this.size) return RecordMap.of([...this.values(), record]);
      this.#places.set(record.id, this.size);
    }
    const place = this.#places.get(record.id) as number;
    const size = Math.max(this.size, place + 1);
    const shift = shiftOf(size);
    const root = shift > shiftOf(this.size) ? new Branch([this.root]) : this.root;
    return new RecordMap(put(root, shift, place, record), size, this.#places);
  }

  /** The records that are new, or are not the same object as in an earlier map. */
  changedSince(earlier: RecordMap<T> | undefined): T[] {
    const changed: T[] = [];
    let old = earlier && earlier.size <= this.size ? earlier.root : undefined;
    for (
      let shift = shiftOf(earlier?.size ?? 0);
      old && shift < shiftOf(this.size);
      shift += BITS
    ) {
      old = new Branch([old]);
    }
    collectChanged(this.root, old, changed);
    return changed;
  }

  #at(place: number): T | undefined {
    if (place >= this.size) return undefined;
    let node = this.root;
    for (let shift = shiftOf(this.size); "children" in node; shift -= BITS) {
      node = node.children[(place >> shift) % WIDTH] as Node<T>;
    }
    return node.records[place % WIDTH];
  }

  /** A query for all that pass a test, which must depend on nothing but the record. */
  static where<T extends { id: string }>(test: (record: T) => boolean) {
    const first = RecordMap.firstWhere(test);
    return (map: RecordMap<T>): T[] => {
      const found: T[] = [];
      first(map, (record) => !found.push(record));
      return found;
    };
  }

  /** Like `where`, but finds the first record that also passes a second test. It visits only those that pass `test`. */
  static firstWhere<T extends { id: string }>(test: (record: T) => boolean) {
    const query = queries++;
    const matchesIn = (node: Node<T>): number =>
      "records" in node
        ? node.matches(query, node.records, test)
        : node.matches(query, node.children, hasAny);
    const hasAny = (node: Node<T>) => matchesIn(node) !== 0;
    function find(node: Node<T>, also: (record: T) => boolean): T | undefined {
      for (let rest = matchesIn(node); rest; rest &= rest - 1) {
        const index = lowestBit(rest);
        if ("children" in node) {
          const found = find(node.children[index] as Node<T>, also);
          if (found) return found;
        } else if (also(node.records[index] as T)) return node.records[index];
      }
      return undefined;
    }
    return ({ root }: RecordMap<T>, also: (record: T) => boolean = () => true) => find(root, also);
  }

  /** A query for the records that have a given key. A record's key must never change. */
  static groupedBy<T extends { id: string }>(keyOf: (record: T) => string | null) {
    const indexOf = onceEach((_: object) => ({ size: 0, groups: new Map<unknown, number[]>() }));
    return (map: RecordMap<T>, key: string): T[] => {
      const index = indexOf(map.#places);
      for (; index.size < map.size; index.size++) {
        const own = keyOf(map.#at(index.size) as T);
        if (!index.groups.get(own)?.push(index.size)) index.groups.set(own, [index.size]);
      }
      return (index.groups.get(key) ?? []).flatMap((place) => map.#at(place) ?? []);
    };
  }
}

/** How far a place is shifted to give the child of the root, in a tree of this size. */
function shiftOf(size: number): number {
  let shift = 0;
  while (size > WIDTH << shift) shift += BITS;
  return shift;
}

function inGroups<Item>(items: readonly Item[]): Item[][] {
  const length = Math.ceil(items.length / WIDTH);
  return Array.from({ length }, (_, group) => items.slice(group * WIDTH, (group + 1) * WIDTH));
}

function put<T>(node: Node<T> | undefined, shift: number, place: number, record: T): Node<T> {
  const index = (place >> shift) % WIDTH;
  if (shift === 0) {
    const records = (node as Leaf<T> | undefined)?.records.slice() ?? [];
    records[index] = record;
    return new Leaf(records, node, index);
  }
  const children = node && "children" in node ? node.children.slice() : [];
  children[index] = put(children[index], shift - BITS, place, record);
  return new Branch(children, node, index);
}

function collectChanged<T>(node: Node<T>, old: Node<T> | undefined, changed: T[]): void {
  if (node === old) return;
  if ("records" in node) {
    const before = (old as Leaf<T> | undefined)?.records;
    for (let index = 0; index < node.records.length; index++)
      if (node.records[index] !== before?.[index]) changed.push(node.records[index] as T);
    return;
  }
  const before = old && "children" in old ? old.children : [];
  for (let index = 0; index < node.children.length; index++)
    collectChanged(node.children[index] as Node<T>, before[index], changed);
}
