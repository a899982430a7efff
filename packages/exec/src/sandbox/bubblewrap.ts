import { chmodSync, mkdirSync, statSync, truncateSync, utimesSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { type Area, accessAt, foldersToPin, isWithin } from "./rules.js";

/** In its own pid namespace, a command can neither signal outside processes nor read their environment. */
export const ISOLATION = [
  ...["--unshare-user", "--unshare-pid", "--unshare-ipc", "--die-with-parent"],
  ...["--cap-drop", "ALL", "--ro-bind", "/", "/", "--dev", "/dev", "--proc", "/proc"],
];

/** Bubblewrap's options. It writes the files that stand in for hidden ones into `folder`. */
export function bubblewrapOptions(
  areas: readonly Area[],
  { isNetworkOpen, folder }: { isNetworkOpen: boolean; folder: string },
): string[] {
  const pins = foldersToPin(areas).map((path) => ({ path, words: ["--bind", path, path] }));
  // A mount where nothing is would leave an empty file behind in the person's folder.
  const present = areas.filter(({ found }) => found);
  // Git would take the files of a folder that looks empty for deleted.
  const isSealed = (area: Area) =>
    accessAt(areas, dirname(area.path)) === "write" &&
    !areas.some((other) => other !== area && isWithin(area.path, other.path));
  const emptied = present.filter(
    (it) => it.access === "none" && it.found?.isFolder && !it.from && !isSealed(it),
  );
  const mounts = present.map((area, index) => ({
    path: area.path,
    words: emptied.includes(area)
      ? ["--tmpfs", area.path]
      : mountOf(area, join(folder, `stand-in-${index}`)),
  }));
  return [
    ...ISOLATION,
    ...(isNetworkOpen ? [] : ["--unshare-net"]),
    ...[...pins, ...mounts].sort((a, b) => a.path.length - b.path.length).flatMap((it) => it.words),
    ...emptied.flatMap(({ path }) => ["--remount-ro", path]),
  ];
}

function mountOf({ path, access, from, standIn, found }: Area, spare: string): string[] {
  if (from || access === "write") return ["--bind", from ?? path, path];
  if (access === "read") return ["--ro-bind", path, path];
  if (found?.isFolder) mkdirSync(spare, { mode: 0 });
  else if (standIn === undefined) writeUnreadableTwin(path, spare);
  else writeFileSync(spare, standIn, { mode: 0o400 });
  return ["--ro-bind", spare, path];
}

/** The twin has the size, time and mode that git compares, so git takes the hidden file for unchanged and skips it. */
function writeUnreadableTwin(path: string, twin: string): void {
  const { size, atime, mtimeMs, mode } = statSync(path);
  writeFileSync(twin, "");
  truncateSync(twin, size);
  utimesSync(twin, atime, mtimeMs / 1000);
  chmodSync(twin, mode & 0o100);
}
