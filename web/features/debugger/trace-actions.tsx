// What the debugger adds to a trace's header.
import { useMutation } from "@tanstack/react-query";
import { ChevronDown, ClipboardCheck, History } from "lucide-react";
import { useState } from "react";
import type { ReplayOptions } from "../../../server/protocol/debug.ts";
import type { SaveTest } from "../../../server/protocol/debug-requests.ts";
import { Refusal } from "../../../server/protocol/failure.ts";
import type { Run } from "../../../server/protocol/run.ts";
import { api } from "../../api/client.ts";
import { Button, IconButton } from "../../ui/button.tsx";
import { CodeView } from "../../ui/code-view.tsx";
import { Dialog } from "../../ui/dialog.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { Notice } from "../../ui/notice.tsx";
import type { TraceActionProps } from "../debug/trace-actions.tsx";
import { ActionDialog, RefusalDialog } from "./action-dialog.tsx";
import { replay, runPath, sourceOf, useBranch, useReplayOptions } from "./actions.ts";
import { useReplayOnSave } from "./entity-controls.tsx";
import { useCanReplay } from "./use-is-ours.ts";

const CHOICES: { [Key in keyof ReplayOptions]: [heading: string, labels: Record<ReplayOptions[Key], string>] } = {
  tools: ["Tools", { real: "Run them for real", recorded: "Use the recorded results" }],
  onDifference: ["Where a request differs", { stop: "Stop", keep: "Keep the recorded reply", live: "Go on live" }],
};

export function ReplayButton({ trace, isPage }: TraceActionProps) {
  const { run } = trace;
  const options = useReplayOptions();
  const watched = useReplayOnSave((state) => state.runId);
  const branch = useBranch();
  if (!useCanReplay(trace) || !run) return null;
  const runId = sourceOf(run);
  return (
    <div className="mr-1 flex">
      <Button
        size="sm"
        icon={History}
        title="Replay"
        className="rounded-r-none"
        disabled={run.status === "running" || branch.isPending}
        onClick={() => branch.mutate(() => replay(runId))}
      >
        <span className="@max-md:sr-only">{options.onDifference === "live" ? "Replay, then live" : "Replay"}</span>
      </Button>
      <Menu
        trigger={
          <Button size="sm" icon={ChevronDown} aria-label="Replay options" className="-ml-px rounded-l-none px-1!" />
        }
      >
        {Object.entries(CHOICES).map(([key, [heading, labels]]) => (
          // biome-ignore lint/a11y/useSemanticElements: a menu holds groups, not fieldsets
          <div
            key={key}
            role="group"
            aria-label={heading}
            className="mb-1 border-b pb-1 last:mb-0 last:border-0 last:pb-0"
          >
            <p className="section-title px-2 py-1">{heading}</p>
            {Object.entries(labels).map(([value, label]) => (
              <MenuItem
                key={value}
                checked={options[key as keyof ReplayOptions] === value}
                onSelect={(event) => {
                  event.preventDefault();
                  useReplayOptions.setState({ [key]: value });
                }}
              >
                {label}
              </MenuItem>
            ))}
          </div>
        ))}
        {!isPage && (
          <MenuItem
            role="menuitemcheckbox"
            checked={watched === runId}
            onSelect={() => useReplayOnSave.setState(watched === runId ? {} : { runId, entityId: run.entityId }, true)}
          >
            Replay on every save
          </MenuItem>
        )}
      </Menu>
      <RefusalDialog title="There is no way to replay this" state={branch} />
    </div>
  );
}

export function SaveTestButton({ trace }: TraceActionProps) {
  const { run } = trace;
  const [isOpen, setOpen] = useState(false);
  if (!useCanReplay(trace) || !run) return null;
  return (
    <>
      <IconButton
        size="sm"
        icon={ClipboardCheck}
        label="Save as test"
        disabled={run.status === "running"}
        onClick={() => setOpen(true)}
      />
      {isOpen && <SaveTestDialog run={run} onClose={() => setOpen(false)} />}
    </>
  );
}

function SaveTestDialog({ run, onClose }: { run: Run; onClose(): void }) {
  const [name, setName] = useState(run.title.split(" ").slice(0, 6).join(" ").slice(0, 50));
  const [runsTools, setRunsTools] = useState(false);
  const save = useMutation({
    mutationFn: (body: SaveTest) => api.post<{ file: string }>(`${runPath(run.id)}/test`, body),
  });
  const overwrite = save.error instanceof Refusal && save.error.code === "test_exists";
  if (save.data) {
    return (
      <Dialog title="Saved as a test" onClose={onClose}>
        <CodeView text={save.data.file} />
        <p className="text-muted">
          <code className="font-mono text-fg text-xs">devui test</code> replays it on today's code, with no model and no
          key.
        </p>
      </Dialog>
    );
  }
  return (
    <ActionDialog
      title="Save as test"
      submitLabel={overwrite ? "Replace" : "Save"}
      state={save}
      onClose={onClose}
      onSubmit={() => save.mutate({ name, tools: runsTools ? "real" : "recorded", overwrite })}
    >
      <label className="flex flex-col gap-1">
        <span className="section-title">Name</span>
        <input
          required
          maxLength={100}
          className="control"
          value={name}
          onChange={(event) => {
            setName(event.target.value);
            save.reset();
          }}
        />
      </label>
      <label className="flex items-center gap-2">
        <input
          type="checkbox"
          className="size-3.5 accent-accent-solid"
          checked={runsTools}
          onChange={(event) => setRunsTools(event.target.checked)}
        />
        Run tools for real in this test
      </label>
      <Notice tone="warning">
        The file holds this run's prompts, replies and tool results. Keys are taken out. Read it before you commit it.
      </Notice>
    </ActionDialog>
  );
}
