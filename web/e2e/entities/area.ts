// A workflow whose input is a union, which no form can draw.
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const measure = executor({
  id: "measure",
  input: z.union([z.object({ side: z.number() }), z.object({ width: z.number(), height: z.number() })]),
  run: (shape, ctx) => ctx.output(`The area is ${"side" in shape ? shape.side ** 2 : shape.width * shape.height}`),
});

export const workflow = new WorkflowBuilder({ name: "Area", start: measure }).build();
