import type { Query, SearchIndex } from "@troupe/registry";
import { openIndexFile } from "./index-file.js";
import { indexReader } from "./index-reader.js";
import { editionOf, writeEdition } from "./index-writer.js";

/**
 * Processes share the file, and may hold different registries. A search therefore first makes sure,
 * in its own transaction, that the file holds the documents that this process last gave it.
 */
export function openSearchIndex(file: string): SearchIndex {
  const sqlite = openIndexFile(file);
  const find = indexReader(sqlite);
  const storedHash = sqlite.prepare("SELECT hash FROM edition").pluck();
  let edition = editionOf([]);

  const isCurrent = () => storedHash.get() === edition.hash;
  const write = sqlite.transaction(() => writeEdition(sqlite, edition));
  const findIfCurrent = sqlite.transaction((query: Query) => isCurrent() && find(query));
  const writeAndFind = sqlite.transaction((query: Query) => {
    write();
    return find(query);
  });

  return {
    update(documents) {
      edition = editionOf(documents);
      return isCurrent() ? 0 : write.immediate();
    },
    search: (query) => findIfCurrent(query) || writeAndFind.immediate(query),
    close: () => void sqlite.close(),
  };
}
