import { create } from "zustand";
import {
  type Mode,
  SOCKET_PROTOCOL,
  TOKEN_PROTOCOL_PREFIX,
  VISITOR_PROTOCOL_PREFIX,
} from "../../server/protocol/meta.ts";
import type { LiveCommand } from "../../server/protocol/requests.ts";
import type { LiveMessage } from "../../server/trace/live.ts";
import { urlOf } from "./base.ts";
import { getToken, getVisitorId } from "./credentials.ts";

export type Topic = LiveCommand["topic"];

interface Follower {
  topic: Topic;
  id: string;
  /** Where to resume. */
  cursor(): number;
  receive(message: LiveMessage): void;
}

const FIRST_RETRY_MS = 200;
const MAX_RETRY_MS = 3000;

export const useConnection = create<"connecting" | "open" | "reconnecting">(() => "connecting");

const followers = new Map<string, Follower>();
let socket: WebSocket | undefined;

function send(command: LiveCommand): void {
  if (socket?.readyState === WebSocket.OPEN) socket.send(JSON.stringify(command));
}

const resume = ({ topic, id, cursor }: Follower) => send({ type: "follow", topic, id, after: cursor() });

/** Follows a run or a trace across reconnects, until the returned function is called. One follower per id. */
export function follow(follower: Follower): () => void {
  const { topic, id } = follower;
  followers.set(`${topic}/${id}`, follower);
  resume(follower);
  return () => {
    if (followers.delete(`${topic}/${id}`)) send({ type: "unfollow", topic, id });
  };
}

interface Listener {
  /** What the server sends unasked. */
  onNews(message: LiveMessage): void;
  onOpen(): void;
  onClose(): void;
}

/** Keeps the tab's one socket open, until the returned function is called. */
export function connect(mode: Mode, listener: Listener): () => void {
  const url = urlOf(mode === "developer" ? "/api/live" : "/chat/live").href.replace(/^http/, "ws");
  let retryMs = FIRST_RETRY_MS;
  let retry: ReturnType<typeof setTimeout> | undefined;

  function open() {
    socket = new WebSocket(url, subprotocols());
    socket.onopen = () => {
      retryMs = FIRST_RETRY_MS;
      useConnection.setState("open");
      followers.forEach(resume);
      listener.onOpen();
    };
    socket.onmessage = ({ data }) => {
      const message: LiveMessage = JSON.parse(data);
      if (message.type === "events") followers.get(`run/${message.runId}`)?.receive(message);
      else if (message.type === "spans") followers.get(`trace/${message.traceId}`)?.receive(message);
      else listener.onNews(message);
    };
    socket.onclose = () => {
      useConnection.setState("reconnecting");
      retry = setTimeout(open, retryMs);
      retryMs = Math.min(retryMs * 2, MAX_RETRY_MS);
      listener.onClose();
    };
  }

  open();
  return () => {
    clearTimeout(retry);
    if (socket) socket.onclose = null;
    socket?.close();
  };
}

function subprotocols(): string[] {
  const token = getToken();
  const visitor = VISITOR_PROTOCOL_PREFIX + toBase64Url(getVisitorId());
  return token ? [SOCKET_PROTOCOL, TOKEN_PROTOCOL_PREFIX + toBase64Url(token), visitor] : [SOCKET_PROTOCOL, visitor];
}

const toBase64Url = (text: string): string =>
  btoa(String.fromCharCode(...new TextEncoder().encode(text)))
    .replaceAll("+", "-")
    .replaceAll("/", "_")
    .replaceAll("=", "");
