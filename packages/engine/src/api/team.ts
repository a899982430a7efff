import type { Diagnostic } from "@troupe/core";

/** What is declared. */
export interface TeamApi {
  /** Whom the caller may address. */
  list(): Promise<Listing>;
  /** The prime block of a persona, or of the caller. */
  prime(options?: { persona?: string }): Promise<Prime>;
  /** The system prompt that a new session of this persona would get. */
  prompt(handle: string): Promise<Prompt>;
}

export interface Listing {
  personas: PersonaEntry[];
  channels: ChannelEntry[];
  declarations: { path: string; user_path: string | null; from_user: string[]; shadowed: string[] };
}

export interface PersonaEntry {
  handle: string;
  job_title: string | null;
  job_description: string | null;
  /** Whether the caller may address it directly. */
  direct: boolean;
  origin: "workspace" | "user";
  requires: string[];
  declaration: {
    file: string;
    form: "skill" | "yaml";
    folder: string;
    license: unknown;
    compatibility: unknown;
    metadata: unknown;
  };
}

export interface ChannelEntry {
  name: string;
  members: string[];
  description: string | null;
  origin: "workspace" | "user";
}

export interface Prime {
  text: string;
  /** Filled only for a person who asked for no persona: a session never sees its author's mistakes. */
  diagnostics: Diagnostic[];
}

export interface Prompt {
  handle: string;
  model: string;
  tools: string[];
  declarationHash: string;
  layers: { name: string; text: string; bytes: number }[];
  /** The layers joined. The obligation, the last of them, names a placeholder thread. */
  text: string;
}
