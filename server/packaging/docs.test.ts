import { execFile } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { promisify } from "node:util";
import { expect, onTestFinished, test } from "vitest";
import { CLI, REPO } from "../testing/devui.ts";
import { Project } from "../testing/project.ts";

const run = promisify(execFile);
const PAGES = ["README.md", ...readdirSync(join(REPO, "docs")).map((name) => `docs/${name}`)].filter(
  (page) => page.endsWith(".md") && existsSync(join(REPO, page)),
);
const read = (page: string) => readFileSync(join(REPO, page), "utf8");

/** What an example imports or declares at its top level. */
function namesIn(code: string): string[] {
  const bindings =
    /^import (?:type )?(.+?) from|^(?:export )?(?:async )?(?:const|let|function\*?|class|type|interface) (\{[^}]*\}|\w+)/gms;
  const lists = Array.from(code.matchAll(bindings), (match) => match[1] ?? match[2]);
  return lists.flatMap((list) => list.match(/\w+(?=\s*(?:[,}]|$))/g) ?? []);
}

/** A module for each example, on the same lines as in its page. It may use what the page's earlier examples declare. */
function modulesOf(page: string): [string, string][] {
  const text = read(page);
  const declaredIn = new Map<string, string>();
  return Array.from(text.matchAll(/^```(?:ts|typescript)\r?\n(.*?)^```/gms), ({ 1: code, index }) => {
    const line = text.slice(0, index).split("\n").length;
    const file = `${page.replace("/", "-")}-${line}.ts`;
    const own = new Set(namesIn(code));
    const inherited = [...declaredIn].filter(([name]) => !own.has(name));
    const imports = inherited.map(([name, from]) => `import { $${name} as ${name} } from "./${from}";`);
    for (const name of own) declaredIn.set(name, file);
    return [
      file,
      `${imports.join(" ")}${"\n".repeat(line)}${code}export { ${[...own].map((name) => `${name} as $${name}`)} };`,
    ];
  });
}

test("every TypeScript example in the docs compiles", async () => {
  const modules = PAGES.flatMap(modulesOf);
  expect(modules.length).toBeGreaterThan(10);
  const compilerOptions = {
    verbatimModuleSyntax: false,
    types: ["node"],
    paths: { "agent-devui": [join(REPO, "server/index.ts")] },
  };
  const project = new Project({
    ...Object.fromEntries(modules),
    // An example may import a file of the reader's own.
    "own-files.d.ts": 'declare module "*.ts";',
    "tsconfig.json": JSON.stringify({ extends: join(REPO, "tsconfig.json"), compilerOptions, include: ["."] }),
  });
  onTestFinished(() => project.remove());
  symlinkSync(join(REPO, "node_modules"), join(project.dir, "node_modules"), "junction");
  const tsc = join(REPO, "node_modules/typescript/bin/tsc");
  const { stdout } = await run(process.execPath, [tsc], { cwd: project.dir }).catch((failure) => failure);
  expect(stdout).toBe("");
}, 120_000);

test("every link between pages leads somewhere", () => {
  const anchorsOf = (page: string) =>
    read(page)
      .match(/(?<=^#+ ).+/gm)
      .map((heading) =>
        heading
          .trim()
          .toLowerCase()
          .replace(/[^\w -]/g, "")
          .replaceAll(" ", "-"),
      );
  const broken = PAGES.flatMap((page) =>
    Array.from(read(page).matchAll(/\]\(([\w./-]*)(?:#([\w-]+))?\)/g)).flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page;
      return existsSync(join(REPO, target)) && (!anchor || anchorsOf(target).includes(anchor))
        ? []
        : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
});

test("the command's page names every flag and command", async () => {
  const { stdout } = await run(process.execPath, [CLI, "--help"]);
  const commands = stdout
    .split("Commands:")[1]
    .match(/(?<=^ {2})\w+/gm)
    .map((name) => `devui ${name}`);
  const page = read("docs/command.md");
  expect([...stdout.match(/--[a-z-]+/g), ...commands].filter((name) => !page.includes(name))).toEqual([]);
});
