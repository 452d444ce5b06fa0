import { type LucideIcon, Monitor, Moon, PanelLeft, Search, Sun } from "lucide-react";
import { type ComponentType, useState } from "react";
import { Link, useLocation } from "wouter";
import { PROXY_ENTITY } from "../../../server/protocol/meta.ts";
import { useEntities } from "../../state/entities.ts";
import { useIsDeveloper } from "../../state/meta.ts";
import { type Theme, usePreferences } from "../../state/preferences.ts";
import { useParam } from "../../state/url.ts";
import { IconButton } from "../../ui/button.tsx";
import { Drawer } from "../../ui/dialog.tsx";
import { Disclosure } from "../../ui/disclosure.tsx";
import { formatCount } from "../../ui/format.ts";
import { Logo } from "../../ui/logo.tsx";
import { Menu, MenuItem } from "../../ui/menu.tsx";
import { PaletteButton } from "../palette/palette-button.tsx";
import { ServiceList } from "../telemetry/service-list.tsx";
import { ConversationList } from "./conversation-list.tsx";
import { EntityList } from "./entity-list.tsx";
import { RailLink } from "./rail-link.tsx";
import { closeDrawer, useRailToggle } from "./rail-toggle.ts";
import { SkippedFiles } from "./skipped-files.tsx";

export interface PageLink {
  path: string;
  label: string;
  icon: LucideIcon;
  badge?: ComponentType;
}

/** Fewer entities than this are taken in at a glance. */
const FILTER_FROM = 8;

export function Rail({ links }: { links: PageLink[] }) {
  const { isDrawer, isOpen, setOpen } = useRailToggle();
  if (!isOpen) return null;
  const content = <RailContent links={links} onHide={() => setOpen(false)} />;
  if (!isDrawer) return <div className="w-52 shrink-0 xl:w-60">{content}</div>;
  return (
    <Drawer title="Sidebar" onClose={() => setOpen(false)}>
      {content}
    </Drawer>
  );
}

function RailContent({ links, onHide }: { links: PageLink[]; onHide: () => void }) {
  const { entities = [], skipped = [] } = useEntities().data ?? {};
  const [filter, setFilter] = useState("");
  const [location] = useLocation();
  const isDeveloper = useIsDeveloper();
  return (
    <nav aria-label="Sidebar" className="flex h-full flex-col border-r bg-sunken">
      <div className="flex h-11 shrink-0 items-center gap-2 pr-2 pl-3.5 pointer-coarse:h-13">
        <Link href="/" onClick={closeDrawer} className="mr-auto flex items-center gap-2 rounded font-semibold">
          <Logo className="size-4.5" />
          {isDeveloper ? "DevUI" : "Assistants"}
        </Link>
        <div className="flex">
          {isDeveloper && <PaletteButton />}
          <ThemeMenu />
          <IconButton icon={PanelLeft} label="Hide sidebar" onClick={onHide} />
        </div>
      </div>
      {(entities.length >= FILTER_FROM || filter) && (
        <div className="relative mx-2 mb-1">
          <Search className="absolute inset-y-0 left-2 my-auto text-faint" />
          <input
            type="search"
            aria-label="Filter agents and workflows"
            placeholder="Filter"
            value={filter}
            onChange={(event) => setFilter(event.target.value)}
            className="control min-h-7 border-line py-0 pl-7"
          />
        </div>
      )}
      <div className="min-h-0 flex-1 overflow-y-auto px-2 pb-2">
        <EntityList entities={entities} filter={filter} />
        {isDeveloper && location === "/playground" && <PlaygroundHistory />}
        {entities.length > 0 && skipped.length > 0 && (
          <Disclosure summary={`${formatCount(skipped.length, "file")} skipped`} className="px-1.5">
            <SkippedFiles skipped={skipped} className="text-xs" />
          </Disclosure>
        )}
        {isDeveloper && <ServiceList filter={filter} />}
      </div>
      {links.length > 0 && (
        <div className="flex flex-col gap-px border-t p-2">
          {links.map(({ path, label, icon: Icon, badge: Badge }) => (
            <RailLink key={path} href={path} isCurrent={location.startsWith(path)}>
              <Icon className="text-faint" />
              {label}
              {Badge && <Badge />}
            </RailLink>
          ))}
        </div>
      )}
    </nav>
  );
}

function PlaygroundHistory() {
  return (
    <section aria-label="Playground" className="not-has-[ul]:hidden">
      <h2 className="section-title px-1.5 pt-3 pb-1">Playground</h2>
      <ConversationList entityId={PROXY_ENTITY} currentId={useParam("conversation")} />
    </section>
  );
}

const THEMES: Record<Theme, { label: string; icon: LucideIcon }> = {
  system: { label: "System", icon: Monitor },
  light: { label: "Light", icon: Sun },
  dark: { label: "Dark", icon: Moon },
};

function ThemeMenu() {
  const current = usePreferences(({ theme }) => theme);
  return (
    <Menu trigger={<IconButton icon={THEMES[current].icon} label="Theme" />}>
      {Object.entries(THEMES).map(([theme, { label, icon }]) => (
        <MenuItem
          key={theme}
          icon={icon}
          checked={theme === current}
          onSelect={() => usePreferences.setState({ theme: theme as Theme })}
        >
          {label}
        </MenuItem>
      ))}
    </Menu>
  );
}
