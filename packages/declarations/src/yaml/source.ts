import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  type Pair,
  type YAMLMap,
} from "yaml";
import type { Position } from "../problems/problem.js";
import { MAX_ALIASES } from "./limits.js";

/** Keys and list indexes, from the root of a document down to one value. */
export type Path = readonly PropertyKey[];

/** A well-formed YAML document that can say where each of its values was written. */
export class YamlSource {
  private readonly indexes = new Map<YAMLMap, Map<string, Pair>>();

  constructor(
    readonly text: string,
    readonly document: Document,
    private readonly at: (offset: number) => Position,
  ) {}

  /** The plain value. An empty document gives an empty mapping. */
  value(path: Path = []): unknown {
    const node = this.node(path);
    return (
      (isNode(node) ? node.toJS(this.document, { maxAliasCount: MAX_ALIASES + 1 }) : null) ?? {}
    );
  }

  get isEmpty(): boolean {
    const { contents } = this.document;
    return contents === null || (isScalar(contents) && contents.value === null);
  }

  /** The paths of a list's items. */
  items(path: Path): Path[] {
    const node = this.node(path);
    return isSeq(node) ? node.items.map((_, index) => [...path, index]) : [];
  }

  node(path: Path): unknown {
    return this.resolved(this.entriesAlong(path)[path.length]?.value);
  }

  keys(path: Path): string[] {
    const node = this.node(path);
    return isMap(node) ? [...this.index(node).keys()] : [];
  }

  keysBesides(path: Path, known: readonly string[]): string[] {
    return this.keys(path).filter((key) => !known.includes(key));
  }

  /** Where the value starts or, when it is missing, the nearest value that should hold it. */
  valueAt(path: Path): Position {
    const last = this.entriesAlong(path).at(-1);
    return this.startOf(last?.value ?? last?.key);
  }

  keyAt(path: Path): Position {
    const last = this.entriesAlong(path).at(-1);
    return this.startOf(last?.key ?? last?.value);
  }

  /** The entries along a path, from the root for as far as they exist. */
  private entriesAlong(path: Path): Entry[] {
    const entriesAlong: Entry[] = [{ value: this.document.contents }];
    for (const step of path) {
      const entry = this.child(this.resolved(entriesAlong.at(-1)?.value), step);
      if (!entry) break;
      entriesAlong.push(entry);
    }
    return entriesAlong;
  }

  private child(parent: unknown, step: PropertyKey): Entry | undefined {
    if (isMap(parent)) return this.index(parent).get(String(step));
    return isSeq(parent) && typeof step === "number" ? { value: parent.items[step] } : undefined;
  }

  private index(map: YAMLMap): Map<string, Pair> {
    const index = this.indexes.get(map) ?? new Map(map.items.map((pair) => [keyOf(pair), pair]));
    this.indexes.set(map, index);
    return index;
  }

  private resolved(node: unknown): unknown {
    return isAlias(node) ? node.resolve(this.document) : node;
  }

  private startOf(node: unknown): Position {
    return this.at(offsetOf(node));
  }
}

interface Entry {
  key?: unknown;
  value: unknown;
}

export function keyOf({ key }: Pair): string {
  return String(isScalar(key) ? (key.value ?? "") : key);
}

export function offsetOf(node: unknown): number {
  return (isNode(node) && node.range?.[0]) || 0;
}

/** For plain values. The library's `isMap` is for nodes. */
export function isMapping(value: unknown): value is object {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** The positions of a map's keys, kept for problems that are found only once the team is loaded. */
export type Places = Partial<Record<string, Position>>;

export function placesAt(source: YamlSource, path: Path): Places {
  return Object.fromEntries(source.keys(path).map((key) => [key, source.keyAt([...path, key])]));
}

/** The positions of the keys and values under one root, such as one channel of a list. */
export interface Positions {
  key(...path: PropertyKey[]): Position;
  value(...path: PropertyKey[]): Position;
}
