// What a person can do with an operation's branch. Each command names the commit that was on the screen.

import type { ChangeView, OperationView } from "@troupe/engine";
import { rootOf, withoutCommands } from "@troupe/engine/words";
import { useState } from "preact/hooks";
import { Problem } from "../parts/basics.js";
import { Act, Confirm } from "../parts/forms.js";
import { type Outcome, useAction } from "../state/action.js";
import { ask, type Output } from "../state/client.js";

interface Props {
  operation: OperationView;
  change: ChangeView;
}

/** Work that has passed lands with one press. With `accept`, the person is first told what did not pass. */
export function Land({ operation, change, accept }: Props & { accept: boolean }) {
  const [askedAbout, askAbout] = useState<string>();
  const action = useAction();
  const close = () => askAbout(undefined);
  const { subject } = rootOf(operation);
  const land = (commit: string) =>
    action.run(async (key) => {
      const landed = await ask("land", { thread: operation.root, commit, accept, key });
      close();
      return outcomeOf(landed, `“${subject}”`, change.base);
    });
  if (!accept) {
    return (
      <>
        <Act
          key={change.commit}
          class="primary"
          busy={action.busy}
          onPress={() => land(change.commit)}
        >
          Land
        </Act>
        <Problem text={action.error} />
      </>
    );
  }
  return (
    <>
      <Act onPress={() => askAbout(change.commit)}>Land anyway…</Act>
      {askedAbout && (
        <Confirm
          title={`Land on ${change.base} what has not passed?`}
          yes="Accept and land"
          no="Leave it"
          action={action}
          onConfirm={() => land(askedAbout)}
          onClose={close}
        >
          <b dir="auto">{subject}</b>
          {operation.reasons.map(({ thread, code, msg }) => (
            <p key={thread + code}>{msg}</p>
          ))}
          <p class="dim">If {change.base} has moved, the checks run again and have to pass.</p>
        </Confirm>
      )}
    </>
  );
}

function outcomeOf(landed: Output<"land">, name: string, base: string): Outcome {
  switch (landed.outcome) {
    case "under_way":
      return { text: `${name} is on its way through the merge queue.` };
    case "landed":
      return { text: `Landed ${name} on ${base}.` };
    case "nothing":
      return { text: `${base} has all of ${name} already.` };
    case "not_landed":
      return { text: `${name} has not landed.`, details: [withoutCommands(landed.answer)] };
  }
}

export function Discard({ operation, change }: Props) {
  const [askedAbout, askAbout] = useState<string>();
  const action = useAction();
  const close = () => askAbout(undefined);
  const discard = (seen: string) =>
    action.run(async (key) => {
      const { branch, commit } = await ask("discard", {
        thread: operation.root,
        commit: seen,
        key,
      });
      close();
      if (!commit) return { text: `The branch ${branch} was gone already.` };
      return {
        text: "Discarded. This brings it back:",
        details: [`git branch ${branch} ${commit}`],
      };
    });
  return (
    <>
      <Act onPress={() => askAbout(change.commit)}>Discard…</Act>
      {askedAbout && (
        <Confirm
          title="Discard this change?"
          yes="Discard"
          no="Keep it"
          action={action}
          onConfirm={() => discard(askedAbout)}
          onClose={close}
        >
          <b dir="auto">{rootOf(operation).subject}</b>
          <p>
            The branch <code>{change.branch}</code> is deleted. Its item, if it has one, goes back
            on the board.
          </p>
        </Confirm>
      )}
    </>
  );
}
