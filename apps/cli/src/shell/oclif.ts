// oclif's main entry loads semver to check Node's version at every start. Its parts do not.
export type { Interfaces } from "@oclif/core";
export * as Args from "@oclif/core/args";
export { Command } from "@oclif/core/command";
export * as Flags from "@oclif/core/flags";
export * as Parser from "@oclif/core/parser";
