import { Args, Flags } from "../../shell/oclif.js";

export const itemArgs = {
  id: Args.string({ description: "The item's id, or its first four digits.", required: true }),
};

export const dependencyArgs = {
  ...itemArgs,
  on: Args.string({ description: "The item that it waits for.", required: true }),
};

const priority = Flags.custom<number>({
  async parse(typed) {
    if (/^p?[0-4]$/i.test(typed)) return Number(typed.at(-1));
    throw new Error(`Give a number from 0 (the most urgent) to 4, not "${typed}".`);
  },
});

export const fieldFlags = {
  type: Flags.string({ summary: "One word, such as task, bug or feature.", helpValue: "TYPE" }),
  priority: priority({ summary: "From 0, the most urgent, to 4.", helpValue: "N" }),
  description: Flags.string({ summary: "What there is to do, in full.", helpValue: "TEXT" }),
  parent: Flags.string({ summary: "The item that this is a part of.", helpValue: "ID" }),
};
