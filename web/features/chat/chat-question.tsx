import { useMutation } from "@tanstack/react-query";
import { use } from "react";
import { chatQuestionOf } from "../../../server/protocol/chat-question.ts";
import type { HumanRequest } from "../../../server/protocol/events.ts";
import { pendingRequests, type RunView } from "../../../server/protocol/run-view.ts";
import { Button } from "../../ui/button.tsx";
import { Notice } from "../../ui/notice.tsx";
import { answerRequest } from "./run-actions.ts";
import { TurnContext } from "./turn-context.ts";

export const WORDING = {
  reply: { placeholder: "Write your reply", button: "End conversation" },
  review: { placeholder: "Approve above, or say what to change", button: "Approve" },
};

/** The question that the next message answers. With several open, it would be unclear which, so each keeps its form. */
export function questionForComposer(view: RunView): HumanRequest | undefined {
  const [request, ...others] = pendingRequests(view);
  return request && others.length === 0 && chatQuestionOf(request) ? request : undefined;
}

/** The composer takes the words, which leaves only the empty answer to offer. */
export function EmptyAnswer({ request }: { request: HumanRequest }) {
  const { runId, status } = use(TurnContext);
  const answer = useMutation({ mutationFn: () => answerRequest(runId, request.id, "") });
  const kind = chatQuestionOf(request) ?? "reply";
  return (
    <>
      {answer.error && <Notice tone="danger">{answer.error.message}</Notice>}
      <Button
        size="sm"
        variant={kind === "review" ? "primary" : "secondary"}
        className="self-start"
        disabled={status !== "paused" || answer.isPending || answer.isSuccess}
        onClick={() => answer.mutate()}
      >
        {WORDING[kind].button}
      </Button>
    </>
  );
}
