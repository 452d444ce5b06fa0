/** The app's root, which may lie under a path prefix. It ends with a slash. */
export const baseUrl = new URL(document.baseURI);

// The server's relative href would resolve differently after each navigation.
document.querySelector("base")?.setAttribute("href", baseUrl.href);

/** `path` starts with a slash, as the server's routes do. */
export const urlOf = (path: string): URL => new URL(`.${path}`, baseUrl);
