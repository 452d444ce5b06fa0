import { useQuery } from "@tanstack/react-query";
import { Compass } from "lucide-react";
import { Link, Route, Switch, useLocation } from "wouter";
import type { Mode } from "../../server/protocol/meta.ts";
import { useSignedOut } from "../api/client.ts";
import { useConnection } from "../api/socket.ts";
import { EntityPage } from "../features/entity/entity-page.tsx";
import { HomePage } from "../features/entity/home-page.tsx";
import { PaletteHost } from "../features/palette/palette-button.tsx";
import { PageHeader } from "../features/rail/page-header.tsx";
import { Rail } from "../features/rail/rail.tsx";
import { ImportDrop } from "../features/telemetry/import-drop.tsx";
import { metaQuery } from "../state/meta.ts";
import { useSync } from "../state/sync.ts";
import { Boundary } from "../ui/boundary.tsx";
import { buttonClass } from "../ui/button.tsx";
import { EmptyState } from "../ui/empty-state.tsx";
import { QueryFallback } from "../ui/query-fallback.tsx";
import { Spinner } from "../ui/spinner.tsx";
import { DEVELOPER_PAGES } from "./developer-pages.ts";
import { SignIn } from "./sign-in.tsx";

export function App() {
  const meta = useQuery(metaQuery);
  if (useSignedOut()) return <SignIn />;
  return meta.data ? <Layout mode={meta.data.ui_mode} /> : <QueryFallback query={meta} />;
}

function Layout({ mode }: { mode: Mode }) {
  useSync(mode);
  const [location] = useLocation();
  const pages = mode === "developer" ? DEVELOPER_PAGES : [];
  const links = pages.flatMap(({ path, link }) => (link ? [{ path, ...link }] : []));
  return (
    <div className="flex h-full overflow-hidden">
      <Rail links={links} />
      <main className="flex min-w-0 flex-1 flex-col">
        <Boundary name="This page" resetKey={location}>
          <Switch>
            <Route path="/" component={HomePage} />
            <Route path="/entities/:id" component={EntityPage} />
            {pages.map(({ path, page: Page }) => (
              <Route key={path} path={path}>
                <Page />
              </Route>
            ))}
            <Route component={NotFound} />
          </Switch>
        </Boundary>
      </main>
      {mode === "developer" && <ImportDrop />}
      {mode === "developer" && <PaletteHost links={links} />}
      <ConnectionStatus />
    </div>
  );
}

function NotFound() {
  const home = (
    <Link href="/" className={buttonClass()}>
      Go to the start page
    </Link>
  );
  return (
    <>
      <PageHeader title="Not found" />
      <EmptyState icon={Compass} title="There is no page at this address" action={home} />
    </>
  );
}

function ConnectionStatus() {
  if (useConnection() !== "reconnecting") return null;
  return (
    <div
      role="status"
      className="fixed inset-x-0 top-14 z-50 mx-auto flex w-fit items-center gap-2 rounded-full border bg-raised px-3 py-1.5 shadow-popover"
    >
      <Spinner className="text-warning" />
      Reconnecting to the server…
    </div>
  );
}
