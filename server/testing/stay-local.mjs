// Preloaded wherever a vendor's code runs, so that an upload reaches the test's own mock, or nothing.
import { Socket } from "node:net";

const { connect } = Socket.prototype;
Socket.prototype.connect = function (...args) {
  // Node passes its arguments on as one list.
  const [options] = args.flat();
  const host = options?.host ?? args[1];
  if (typeof host === "string" && host !== "127.0.0.1") {
    console.error(`A test tried to reach ${host}.`);
    return this.destroy(new Error("Refused"));
  }
  return connect.apply(this, args);
};

const { fetch } = globalThis;

globalThis.fetch = async (input, init) => {
  const url = new URL(input.url ?? input);
  if (url.hostname === "127.0.0.1" || url.protocol === "data:") return fetch(input, init);
  if (!process.env.UPLOAD_MOCK) throw new Error(`A test tried to reach ${url.host}.`);
  return fetch(`${process.env.UPLOAD_MOCK}/${url.host}${url.pathname}`, init);
};
