// Installs the programs that the tests run, with the system's package manager. It needs no packages of
// ours, so that CI can run it while those are being installed.
import { spawnSync } from "node:child_process";
import { fileURLToPath } from "node:url";

/** Each program's package on Debian and Fedora. Tests that need any program but `bwrap` can be skipped. */
const PROGRAMS = {
  bwrap: "bubblewrap",
  "nats-server": "nats-server",
  chromium: "chromium",
  "systemd-analyze": "systemd",
};

const INSTALLERS = {
  "apt-get": "apt-get update -qq && apt-get install -qq -y --no-install-recommends",
  dnf: "dnf install -q -y",
};

const isThere = (program) => spawnSync("sh", ["-c", 'command -v "$0"', program]).status === 0;

/**
 * Prints what it could not install. Debian puts `nats-server` in `/usr/sbin`, which only root has on its `PATH`, so
 * that folder is added.
 */
export function installPrograms() {
  process.env.PATH += ":/usr/sbin";
  const missing = () => Object.entries(PROGRAMS).flatMap(([it, name]) => (isThere(it) ? [] : name));
  if (process.platform !== "linux" || missing().length === 0) return;
  const installer = Object.keys(INSTALLERS).find(isThere);
  if (installer) {
    const line = `${INSTALLERS[installer]} ${missing().join(" ")}`;
    const asRoot = process.getuid?.() === 0 ? [] : ["sudo"];
    console.log(`The tests need programs that are missing. Running as root: ${line}`);
    const [program, ...args] = [
      ...asRoot,
      "env",
      "DEBIAN_FRONTEND=noninteractive",
      "sh",
      "-c",
      line,
    ];
    spawnSync(program, args, { stdio: "inherit" });
  }
  if (missing().length > 0) console.log(`Could not install ${missing().join(", ")}.`);
}

if (process.argv[1] === fileURLToPath(import.meta.url)) installPrograms();
