import { renderBound } from "../../render/sync.js";
import { type Report, TroupeCommand } from "../../shell/command.js";
import { Args, Flags } from "../../shell/oclif.js";

export default class Bind extends TroupeCommand {
  static override summary =
    "Share this workspace's threads, board and memories with other machines.";
  static override description =
    "They meet on a NATS server with JetStream, under the workspace's name. All that the workspace already holds is published.";
  static override examples = [
    "nxs sync bind nats://hub.local:4222 --machine-name studio",
    "nxs sync bind tls://a:4222,tls://b:4222,tls://c:4222 --replicas 3 --creds team.creds",
  ];
  static override args = {
    servers: Args.string({
      description: "The server's URL, or a cluster's with commas between them.",
      required: true,
    }),
  };
  static override flags = {
    "machine-name": Flags.string({
      summary: "What the others call this machine. Default: the host's name.",
      helpValue: "NAME",
    }),
    creds: Flags.string({
      summary: "A NATS credentials file. It is never copied.",
      helpValue: "FILE",
    }),
    "tls-ca": Flags.string({
      summary: "The certificate of the server's authority. Requires TLS.",
      helpValue: "FILE",
    }),
    replicas: Flags.integer({
      summary: "How many servers keep a copy of a new stream. Default: 1.",
      helpValue: "N",
    }),
  };

  async run(): Promise<Report> {
    const { args, flags } = await this.input(Bind);
    const { sync } = await this.workspace();
    const bound = await sync.bind({
      servers: args.servers.split(","),
      machineName: flags["machine-name"],
      credentials: flags.creds,
      tlsCa: flags["tls-ca"],
      replicas: flags.replicas,
    });
    return { json: bound, text: renderBound(bound), warnings: bound.problems };
  }
}
