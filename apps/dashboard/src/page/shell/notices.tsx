import { withoutCommands } from "@troupe/engine/words";
import { useEffect } from "preact/hooks";
import { Verbatim } from "../parts/basics.js";
import { Act } from "../parts/forms.js";
import { mustBeRead, type Outcome, outcomes } from "../state/action.js";
import { connection } from "../state/connection.js";

const TROUBLE = {
  lost: "The connection is lost, so this may be out of date. Trying again. If nxs ui was restarted, open its new link: what you had typed is there, but not what you type here now.",
  expired:
    "This link is out of date. Open the one that nxs ui printed last: what you had typed is there, but not what you type here now.",
};

export function ConnectionTrouble() {
  const state = connection.value;
  if (state !== "lost" && state !== "expired") return null;
  return (
    <p class="trouble" role="alert">
      {TROUBLE[state]}
    </p>
  );
}

const SHOWN_MS = 6_000;

/** What the last actions did. One with a warning or with details stays until it is dismissed. */
export function Outcomes() {
  return (
    <div class="outcomes" role="status">
      {outcomes.value.map((outcome) => (
        <Notice key={outcome} outcome={outcome} />
      ))}
    </div>
  );
}

function Notice({ outcome }: { outcome: Outcome }) {
  const { text, details = [], warnings = [] } = outcome;
  const dismiss = () => {
    outcomes.value = outcomes.value.filter((other) => other !== outcome);
  };
  useEffect(() => {
    if (mustBeRead(outcome)) return undefined;
    const timer = setTimeout(dismiss, SHOWN_MS);
    return () => clearTimeout(timer);
  }, [outcome]);
  return (
    <div class="outcome card">
      <div>
        <p>{text}</p>
        {details.length > 0 && <Verbatim text={details.join("\n")} />}
        {warnings.map(({ msg }) => (
          <p key={msg} class="warning">
            {withoutCommands(msg)}
          </p>
        ))}
      </div>
      <Act onPress={dismiss}>Close</Act>
    </div>
  );
}
