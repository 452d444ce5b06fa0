import type { Shape } from "../../../server/trace/graph/shape.ts";
import { layoutsOf } from "./layout.ts";

self.onmessage = ({ data }: MessageEvent<{ shape: Shape; open: ReadonlySet<string> }>) =>
  postMessage(layoutsOf(data.shape, data.open));
