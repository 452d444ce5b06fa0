// Preloaded wherever a framework runs, so that an upload reaches the test's own mock, or nothing.
const { fetch } = globalThis;

globalThis.fetch = async (input, init) => {
  const url = new URL(input.url ?? input);
  if (url.hostname === "127.0.0.1" || url.protocol === "data:") return fetch(input, init);
  if (!process.env.UPLOAD_MOCK) throw new Error(`A test tried to reach ${url.host}.`);
  return fetch(`${process.env.UPLOAD_MOCK}/${url.host}${url.pathname}`, init);
};
