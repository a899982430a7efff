import type { InstanceView } from "@troupe/engine";
import { renderInstance } from "../../render/workflow.js";
import type { Report } from "../../shell/command.js";
import { EXIT } from "../../shell/failure.js";
import { red } from "../../terminal/text.js";

/** A refusal is an error like any other command's, and still shows the instance and its moves. */
export function instanceReport(view: InstanceView): Report {
  const { error } = view;
  const text = renderInstance(view);
  if (!error) return { json: view, text };
  return {
    json: { ...view, error: { kind: "refused", ...error, msg: error.message } },
    text,
    aside: [red("error:"), ` ${error.code}: ${error.message}`],
    exitCode: EXIT.error,
  };
}
