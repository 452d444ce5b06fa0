import { expect, test, vi } from "vitest";
import { z } from "zod";
import { validatorFor } from "./validate.ts";

test("a long list is checked only up to its first fault", () => {
  const look = vi.fn((item) => item);
  const validate = validatorFor({ schema: z.object({ list: z.array(z.preprocess(look, z.string())) }) });
  expect(validate({ list: ["a", 1, 2, 3] }).error).toMatchObject({ status: 400, param: "list.1" });
  expect(look).toHaveBeenCalledTimes(2);
});
