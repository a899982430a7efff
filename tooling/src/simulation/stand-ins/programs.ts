function refuse(): never {
  throw new Error("The simulation starts no program");
}

export { refuse as execFile, refuse as execFileSync, refuse as spawn, refuse as spawnSync };
