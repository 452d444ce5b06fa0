// One message meets every kind of edge. "fail" makes a condition throw, and "crash" a handler.
import { executor, WorkflowBuilder } from "agent-devui";
import { z } from "zod";

const relay = (id, input = z.string()) =>
  executor({
    id,
    input,
    run(text, ctx) {
      if (text === "crash" && id === "left") throw new TypeError("No handle to hold");
      ctx.send(text);
    },
  });
const [start, left, right, count] = [relay("start"), relay("left"), relay("right"), relay("count", z.number())];
const join = executor({ id: "join", input: z.array(z.string()), run: (texts, ctx) => ctx.output(texts.join("+")) });

function isLong(text) {
  if (text === "fail") throw new RangeError("No ruler at hand");
  return text.length > 5;
}

export const workflow = new WorkflowBuilder({ name: "Routes", start })
  .addEdge(start, left)
  .addEdge(start, right, { when: isLong })
  .addEdge(start, count)
  .addFanIn([left, right], join)
  .build();
