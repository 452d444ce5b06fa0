import { ChevronDown } from "lucide-react";
import type { SourceLocation } from "../../../server/protocol/failure.ts";
import { usePreferences } from "../../state/preferences.ts";
import { Button } from "../../ui/button.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";

const fileUrl =
  (scheme: string) =>
  ({ file, line, column }: SourceLocation) => {
    const path = file.split(/[\\/]/).filter(Boolean).map(encodeURIComponent).join("/").replace("%3A", ":");
    return `${scheme}://file/${path}:${line}:${column}`;
  };

const EDITORS: Record<string, (location: SourceLocation) => string> = {
  "VS Code": fileUrl("vscode"),
  Cursor: fileUrl("cursor"),
  Zed: fileUrl("zed"),
  WebStorm: ({ file, line }) => `webstorm://open?file=${encodeURIComponent(file)}&line=${line}`,
};

const useEditor = (): string => usePreferences(({ editor }) => (editor && editor in EDITORS ? editor : "VS Code"));

/** Makes links that open a place in the user's editor. */
export const useEditorUrl = () => EDITORS[useEditor()];

export function EditorChoice() {
  const chosen = useEditor();
  const trigger = (
    <Button size="sm" variant="ghost" aria-label={`Editor: ${chosen}`} className="font-normal">
      {chosen}
      <ChevronDown />
    </Button>
  );
  return (
    <Menu trigger={trigger}>
      {Object.keys(EDITORS).map((editor) => (
        <MenuItem key={editor} checked={editor === chosen} onSelect={() => usePreferences.setState({ editor })}>
          {editor}
        </MenuItem>
      ))}
    </Menu>
  );
}
