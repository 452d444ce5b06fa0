import { useMutation } from "@tanstack/react-query";
import { use } from "react";
import { chatQuestionOf, questionForMessage } from "../../../server/protocol/chat-question.ts";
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

/** Any other question keeps its form. */
export const questionForComposer = (view: RunView): HumanRequest | undefined =>
  questionForMessage(pendingRequests(view));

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
