import { Flags } from "../../shell/oclif.js";

export const verb = Flags.string({ summary: "Only the rules with this verb.", helpValue: "VERB" });
