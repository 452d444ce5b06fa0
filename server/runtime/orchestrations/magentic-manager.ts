// What the manager of a magentic team is asked, and how its answers are read.
import { isObject } from "../../protocol/json.ts";
import { objectIn } from "./team.ts";

type Finding<Answer> = { reason: string; answer: Answer };

export interface ProgressLedger {
  is_request_satisfied: Finding<boolean>;
  is_in_loop: Finding<boolean>;
  is_progress_being_made: Finding<boolean>;
  next_speaker: Finding<string>;
  instruction_or_question: Finding<string>;
}

const QUESTIONS: Record<keyof ProgressLedger, [type: string, question: string]> = {
  is_request_satisfied: ["boolean", "Is the task fully done?"],
  is_in_loop: ["boolean", "Is the team repeating itself?"],
  is_progress_being_made: ["boolean", "Did the last turns bring the task closer to done? At the start, say true."],
  next_speaker: ["string", "Which member should act next?"],
  instruction_or_question: ["string", "What exactly should that member do? Address them directly."],
};

export const PROMPTS = {
  facts:
    "List the facts of this task: what is given, what must be looked up, what must be worked out, and your guesses.",
  newFacts: "The team is stuck. List the facts again, with all that has been learnt.",
  plan: (roster: string) => `Write a short plan for the task, as a list of steps for these members:\n${roster}`,
  newPlan: (roster: string, why: string) => `${why}\n\nWrite a new, short plan for these members:\n${roster}`,
  ledger: (roster: string) =>
    [
      `Review the progress. The members:\n${roster}\n`,
      'Answer with one JSON object alone. Each of these keys holds {"reason": string, "answer": …}:',
      ...Object.entries(QUESTIONS).map(([key, [type, question]]) => `- ${key} (${type}): ${question}`),
    ].join("\n"),
  finalAnswer: "The work is over. Write the final answer to the task, addressed to the user.",
};

export function ledgerIn(text: string): ProgressLedger | undefined {
  const ledger = objectIn(text);
  const isDone = isObject(ledger?.is_request_satisfied) && ledger.is_request_satisfied.answer === true;
  const isWhole = Object.entries(QUESTIONS).every(([key, [type]]) => {
    const finding = ledger?.[key];
    return isObject(finding) && typeof finding.answer === type;
  });
  return isDone || isWhole ? (ledger as unknown as ProgressLedger) : undefined;
}
