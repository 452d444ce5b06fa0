import { useMutation } from "@tanstack/react-query";
import { CirclePause, Play, RotateCcw, StepForward } from "lucide-react";
import { useState } from "react";
import type { Release, Stop } from "../../../server/protocol/debug.ts";
import { explain } from "../../../server/protocol/failure.ts";
import { api } from "../../api/client.ts";
import { Button } from "../../ui/button.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { Notice } from "../../ui/notice.tsx";
import { WaitingCard } from "../../ui/waiting-card.tsx";
import { runPath } from "./actions.ts";
import { type Draft, editOf } from "./call-draft.ts";
import { Field, InputEditor, ResultEditor } from "./call-editor.tsx";

const MOMENTS = { before: "before", after: "after", error: "on an error in" };

function delayOf(text = ""): number | undefined {
  if (!/^\d*$/.test(text.trim())) throw new Error("The delay is a whole number of milliseconds.");
  return Number(text) || undefined;
}

/** A call that waits at a breakpoint. */
export function StopCard({ runId, stop }: { runId: string; stop: Stop }) {
  const { id, when, kind, name, error, problem } = stop;
  const [draft, setDraft] = useState<Draft>({});
  const release = useMutation({
    async mutationFn(action: Release["action"]) {
      const body: Release = {
        action,
        edit: editOf(stop, draft),
        fail: draft.fail || undefined,
        delayMs: delayOf(draft.delay),
      };
      await api.post(`${runPath(runId)}/stops/${id}`, body);
    },
  });
  const title = `Stopped ${MOMENTS[when]} ${kind === "model" ? `a model call of ${name}` : name}`;
  const editor = { call: stop, draft, onChange: setDraft };
  const extra = (key: string) => ({
    value: draft[key] ?? "",
    isEdited: !!draft[key],
    onChange: (value: string) => setDraft({ ...draft, [key]: value }),
  });
  const hasResult = kind !== "executor";
  const button = (action: Release["action"]) => ({
    disabled: release.isPending,
    onClick: () => release.mutate(action),
  });
  const refusal = release.error?.message ?? problem;

  return (
    <WaitingCard icon={CirclePause} title={title}>
      {error && (
        <Notice tone="danger" title={error.type}>
          {explain(error)}
        </Notice>
      )}
      {when === "before" && <InputEditor {...editor} />}
      {when === "after" && !hasResult && (
        <p className="text-muted">Its span in the timeline shows what it took and sent.</p>
      )}
      {when !== "before" && hasResult && (
        <>
          <ResultEditor {...editor} hint={error && "Write one to go on as if the call had worked"} />
          <Disclosure summary={`Edit the ${kind === "tool" ? "arguments" : "request"} for a retry`}>
            <div className="flex flex-col gap-3">
              <InputEditor {...editor} />
            </div>
          </Disclosure>
        </>
      )}
      <Disclosure
        summary={
          when === "before" && hasResult ? "Inject a failure, a delay or a result" : "Inject a failure or a delay"
        }
      >
        <div className="flex flex-col gap-3">
          <div className="flex gap-3">
            <Field label="Fail with" placeholder="The service is down" {...extra("fail")} />
            <Field label="Delay in ms" placeholder="0" {...extra("delay")} />
          </div>
          {when === "before" && hasResult && <ResultEditor {...editor} hint={`Write one to skip the ${kind}`} />}
        </div>
      </Disclosure>
      {refusal && <Notice tone="danger">{refusal}</Notice>}
      <div className="flex flex-wrap gap-2">
        <Button variant="primary" icon={Play} {...button("continue")}>
          Continue
        </Button>
        <Button icon={StepForward} {...button("step")}>
          Step
        </Button>
        {when !== "before" && hasResult && (
          <Button icon={RotateCcw} {...button("retry")}>
            Retry
          </Button>
        )}
      </div>
    </WaitingCard>
  );
}
