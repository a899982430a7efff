import { TroupeCommand } from "../../framework/command.js";
import { Args, keyOf, onceFlag } from "../../framework/flags.js";
import type { Report } from "../../framework/report.js";
import { renderChange } from "../../render/board.js";
import { itemArgs } from "./inputs.js";

const dependencyArgs = {
  ...itemArgs,
  on: Args.string({ description: "The item that it waits for.", required: true }),
};

const mentionArgs = {
  ...itemArgs,
  other: Args.string({ description: "The item that it refers to.", required: true }),
};

export class DepAdd extends TroupeCommand {
  static override summary = "Make one item wait for another.";
  static override description = "A dependency that would close a cycle is refused.";
  static override examples = ["nxf dep add 4f2a 91be"];
  static override args = dependencyArgs;
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(DepAdd);
    const { board } = await this.workspace();
    const item = await board.addDependency(args.id, args.on, keyOf(flags));
    return { json: item, text: renderChange("Updated", item) };
  }
}

export class DepRemove extends TroupeCommand {
  static override summary = "Stop one item waiting for another.";
  static override examples = ["nxf dep remove 4f2a 91be"];
  static override args = dependencyArgs;
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(DepRemove);
    const { board } = await this.workspace();
    const item = await board.removeDependency(args.id, args.on, keyOf(flags));
    return { json: item, text: renderChange("Updated", item) };
  }
}

export class MentionAdd extends TroupeCommand {
  static override summary = "Make one item refer to another, without waiting for it.";
  static override examples = ["nxf mention add 4f2a 91be"];
  static override args = mentionArgs;
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(MentionAdd);
    const { board } = await this.workspace();
    const item = await board.addMention(args.id, args.other, keyOf(flags));
    return { json: item, text: renderChange("Updated", item) };
  }
}

export class MentionRemove extends TroupeCommand {
  static override summary = "Stop one item referring to another.";
  static override examples = ["nxf mention remove 4f2a 91be"];
  static override args = mentionArgs;
  static override flags = onceFlag;

  async run(): Promise<Report> {
    const { args, flags } = await this.input(MentionRemove);
    const { board } = await this.workspace();
    const item = await board.removeMention(args.id, args.other, keyOf(flags));
    return { json: item, text: renderChange("Updated", item) };
  }
}
