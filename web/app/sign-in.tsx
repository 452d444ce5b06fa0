import { useMutation } from "@tanstack/react-query";
import { useState } from "react";
import { Refusal } from "../../server/protocol/failure.ts";
import { api, useSignedOut } from "../api/client.ts";
import { saveToken } from "../api/credentials.ts";
import { queryClient } from "../state/query-client.ts";
import { Button } from "../ui/button.tsx";
import { Logo } from "../ui/logo.tsx";
import { Notice } from "../ui/notice.tsx";

/** People paste the whole link as often as the token. */
const tokenIn = (text: string) => new URLSearchParams(text.split("?")[1]).get("token") ?? text;

export function SignIn() {
  const [text, setText] = useState("");
  const signIn = useMutation({
    async mutationFn() {
      const token = tokenIn(text.trim());
      if (/[^ -~]/.test(token)) throw new Refusal(401, "invalid_token", "A header cannot carry this token.");
      saveToken(token);
      await api.get("/chat/entities");
    },
    onSuccess() {
      queryClient.resetQueries();
      useSignedOut.setState(false);
    },
  });
  const { error } = signIn;
  const isWrongToken = error instanceof Refusal && error.status === 401;

  return (
    <main className="grid h-full place-items-center bg-sunken p-4">
      <form
        className="flex w-full max-w-sm flex-col gap-3 rounded-xl border bg-raised p-6 shadow-card"
        onSubmit={(event) => {
          event.preventDefault();
          signIn.mutate();
        }}
      >
        <Logo className="size-8" />
        <div>
          <h1 className="font-semibold text-lg">Sign in</h1>
          <p className="mt-1 text-muted">
            Open the link that was printed in the terminal or shared with you, or paste its token here.
          </p>
        </div>
        <label className="flex flex-col gap-1.5 font-medium">
          Access token
          <input
            // biome-ignore lint/a11y/noAutofocus: it is the only thing on the page
            autoFocus
            required
            type="password"
            autoComplete="off"
            value={text}
            onChange={(event) => setText(event.target.value)}
            className="control"
          />
        </label>
        {error && (
          <Notice tone="danger">
            {isWrongToken ? "That token was not accepted. Copy it again from the latest link." : error.message}
          </Notice>
        )}
        <Button type="submit" variant="primary" disabled={signIn.isPending}>
          Sign in
        </Button>
      </form>
    </main>
  );
}
