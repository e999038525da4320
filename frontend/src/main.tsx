import { QueryClient, QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import "@fontsource-variable/inter/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import { App } from "./App";
import { reportPresence } from "./api/presence";
import { ignoreDoubleClicks } from "./lib/doubleClicks";
import { fitWindow } from "./lib/native";
import { ToastProvider } from "./ui/Toasts";

// The service is on this computer, so being offline must pause nothing. The change feed says when data is stale.
const queries = new QueryClient({
  defaultOptions: {
    queries: { networkMode: "always", retry: false, staleTime: Number.POSITIVE_INFINITY },
    mutations: { networkMode: "always" },
  },
});

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

fitWindow();
ignoreDoubleClicks();
reportPresence();
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={queries}>
      <ToastProvider>
        <App />
      </ToastProvider>
    </QueryClientProvider>
  </StrictMode>,
);
