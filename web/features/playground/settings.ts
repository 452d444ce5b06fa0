import { create } from "zustand";
import { persist } from "zustand/middleware";
import type { ModelCall } from "../../../server/protocol/requests.ts";

/** What the playground asks of its model. The key stays on the server. */
export const useModelCall = create<ModelCall>()(
  persist((): ModelCall => ({ model: "gpt-5-mini" }), { name: "devui.playground" }),
);
