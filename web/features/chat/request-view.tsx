import { useMutation } from "@tanstack/react-query";
import { Check, MessageCircleQuestion, ShieldQuestion, X } from "lucide-react";
import { use, useMemo } from "react";
import { chatQuestionOf, replyIn } from "../../../server/protocol/chat-question.ts";
import type { HumanRequest } from "../../../server/protocol/events.ts";
import { type Json, tryParse } from "../../../server/protocol/json.ts";
import type { ItemOf } from "../../../server/protocol/run-view.ts";
import { isOver } from "../../state/use-run.ts";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { humanize } from "../../ui/humanize.ts";
import { Notice } from "../../ui/notice.tsx";
import { ReadableValue } from "../../ui/readable-value.tsx";
import { WaitingCard } from "../../ui/waiting-card.tsx";
import { LazySchemaForm } from "../forms/lazy-schema-form.tsx";
import { EmptyAnswer } from "./chat-question.tsx";
import { answerRequest } from "./run-actions.ts";
import { TurnContext } from "./turn-context.ts";
import { UserMessage } from "./user-message.tsx";

/** A question to the user: a form while it is open, and a record of the answer afterwards. */
export function RequestView({ item }: { item: ItemOf<"request"> }) {
  const { request, answer } = item;
  const { runId, status, isDeveloper, composerRequestId } = use(TurnContext);
  const isForComposer = request.id === composerRequestId;
  const reply = replyIn(item);
  if (reply) return <UserMessage parts={reply.parts} />;
  // The agent's own words were the question.
  if (chatQuestionOf(request) === "reply") {
    if (isForComposer) return <EmptyAnswer request={request} />;
    if (answer !== undefined || isOver(status)) return null;
  }

  const isApproval = request.kind === "approval";
  const toolName = isApproval && (isDeveloper ? request.call.name : `“${humanize(request.call.name)}”`);

  if (isApproval && answer !== undefined) {
    return (
      <p className="flex items-center gap-2 text-faint text-xs">
        {answer ? <Check className="text-success" /> : <X />}
        {answer ? "Approved" : "Rejected"}: {toolName}
      </p>
    );
  }
  if (answer !== undefined || isOver(status)) {
    return (
      <Disclosure summary={answer === undefined ? "Asked, and never answered" : "Asked and answered"}>
        <div className="flex flex-col gap-2 rounded-lg border px-3 py-2 text-sm">
          <Question request={request} />
          {answer !== undefined && (
            <div className="border-t pt-2">
              <ReadableValue value={answer} isLiteral />
            </div>
          )}
        </div>
      </Disclosure>
    );
  }

  const title = isApproval ? `Approve ${toolName}?` : "Your answer is needed";
  const Icon = isApproval ? ShieldQuestion : MessageCircleQuestion;
  // Other branches may still be at work, and the server takes answers once all have stopped.
  const disabled = status !== "paused";
  const onAnswer = (value: Json) => answerRequest(runId, request.id, value);
  return (
    <WaitingCard icon={Icon} title={title} aside={isDeveloper ? request.executorId : undefined}>
      <Question request={request} />
      {isForComposer ? (
        <EmptyAnswer request={request} />
      ) : isApproval || request.schema.type === "boolean" ? (
        <Choice labels={isApproval ? ["Approve", "Reject"] : ["Yes", "No"]} disabled={disabled} onAnswer={onAnswer} />
      ) : (
        <LazySchemaForm
          schema={request.schema}
          label="Answer"
          submitLabel="Send answer"
          disabled={disabled}
          onSubmit={onAnswer}
        />
      )}
    </WaitingCard>
  );
}

function Question({ request }: { request: HumanRequest }) {
  const value = useMemo(
    () => (request.kind === "input" ? request.data : (tryParse(request.call.arguments) ?? request.call.arguments)),
    [request],
  );
  return <ReadableValue value={value} isLiteral={request.kind === "approval"} />;
}

interface ChoiceProps {
  labels: [yes: string, no: string];
  disabled: boolean;
  onAnswer(answer: boolean): Promise<unknown>;
}

function Choice({ labels: [yes, no], disabled, onAnswer }: ChoiceProps) {
  const answer = useMutation({ mutationFn: onAnswer });
  const isLocked = disabled || answer.isPending || answer.isSuccess;
  return (
    <>
      {answer.error && <Notice tone="danger">{answer.error.message}</Notice>}
      <div className="flex gap-2">
        <Button variant="primary" disabled={isLocked} onClick={() => answer.mutate(true)}>
          {yes}
        </Button>
        <Button disabled={isLocked} onClick={() => answer.mutate(false)}>
          {no}
        </Button>
      </div>
    </>
  );
}
