import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";

const PACKAGE_FOLDER = /^.*node_modules[\\/](@[^\\/]+[\\/])?[^\\/]+/;

function noticeOf(folder) {
  const { name, version, license } = JSON.parse(readFileSync(join(folder, "package.json"), "utf8"));
  const texts = readdirSync(folder, { withFileTypes: true })
    .filter((entry) => entry.isFile() && /^(licen[cs]e|notice|copying)/i.test(entry.name))
    .map((entry) => readFileSync(join(folder, entry.name), "utf8").trim());
  return [`## ${name} ${version} (${license})`, ...texts].join("\n\n");
}

/** Writes the licence of each package that one of these files belongs to. */
export function writeNotices(target, files) {
  const folders = new Set(
    [...files].flatMap((file) => PACKAGE_FOLDER.exec(file.replace(/^\0|^\(disabled\):/, ""))?.[0] ?? []),
  );
  const notices = [...new Set([...folders].map(noticeOf))].sort();
  writeFileSync(target, `# Packages that are bundled here\n\n${notices.join("\n\n")}\n`);
}
