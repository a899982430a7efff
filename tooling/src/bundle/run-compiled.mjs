/**
 * Runs a script that lies beside a module, and gives its value. What V8 compiles it to is kept in the
 * same folder, so only those who could change the script can change that. In a folder that cannot be
 * written, each process compiles the script itself.
 *
 * The bundle holds this function's text, so it may use nothing outside itself.
 * @param {string} script its path
 */
export function runCompiled(script) {
  const fs = process.getBuiltinModule("node:fs");
  const v8 = process.getBuiltinModule("node:v8");
  const { Script } = process.getBuiltinModule("node:vm");
  const { hash, randomUUID } = process.getBuiltinModule("node:crypto");
  const DIGEST_BYTES = 20;
  const digestOf = (data) => hash("sha1", data, "buffer");

  const source = fs.readFileSync(script, "utf8");
  const compile = (cachedData) => new Script(source, { filename: script, cachedData });
  // The tag stands for V8's version and flags, and the processor's features.
  const kept = `${script}.${v8.cachedDataVersionTag()}.compiled`;

  function read() {
    const bytes = fs.readFileSync(kept);
    const data = bytes.subarray(DIGEST_BYTES);
    // V8 does not check its data, and would crash at a damaged file.
    if (!digestOf(data).equals(bytes.subarray(0, DIGEST_BYTES))) throw new Error("It is damaged.");
    return compile(data);
  }

  function write() {
    const draft = `${kept}.${randomUUID()}.compiled`;
    const file = fs.openSync(draft, "wx", 0o644);
    try {
      // Otherwise V8 compiles each function at its first call, and the cache would lack those that later processes
      // call.
      v8.setFlagsFromString("--no-lazy");
      const compiled = attempt(compile);
      v8.setFlagsFromString("--lazy");
      const data = compiled.createCachedData();
      fs.writeFileSync(file, Buffer.concat([digestOf(data), data]));
      fs.renameSync(draft, kept);
      return compiled;
    } finally {
      fs.closeSync(file);
      fs.rmSync(draft, { force: true });
    }
  }

  function attempt(step) {
    try {
      return step();
    } catch {
      return undefined;
    }
  }

  return (attempt(read) ?? attempt(write) ?? compile()).runInThisContext();
}
