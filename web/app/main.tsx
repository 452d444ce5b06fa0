import { QueryClientProvider } from "@tanstack/react-query";
import { createRoot } from "react-dom/client";
import { Router } from "wouter";
import { baseUrl } from "../api/base.ts";
import { adoptTokenFromUrl } from "../api/credentials.ts";
import { followTheme } from "../state/preferences.ts";
import { queryClient } from "../state/query-client.ts";
import { Boundary } from "../ui/boundary.tsx";
import { TooltipProvider } from "../ui/tooltip.tsx";
import { App } from "./app.tsx";
import "../ui/theme.css";

adoptTokenFromUrl();
followTheme();

createRoot(document.getElementById("root") as HTMLElement).render(
  <QueryClientProvider client={queryClient}>
    <TooltipProvider delayDuration={400} disableHoverableContent>
      <Router base={baseUrl.pathname.slice(0, -1)}>
        <Boundary name="The page">
          <App />
        </Boundary>
      </Router>
    </TooltipProvider>
  </QueryClientProvider>,
);
