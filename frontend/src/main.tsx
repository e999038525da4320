import { QueryClientProvider } from "@tanstack/react-query";
import { StrictMode } from "react";
import { createRoot } from "react-dom/client";
import { cache } from "./api/cache";
import "@fontsource-variable/inter/wght.css";
import "./styles/tokens.css";
import "./styles/base.css";
import "./styles/controls.css";
import "./styles/layout.css";
import { App } from "./App";
import { reportPresence } from "./api/presence";
import { ignoreDoubleClicks } from "./lib/doubleClicks";
import { fitWindow } from "./lib/native";
import { Toasts } from "./ui/Toasts";

const root = document.getElementById("root");
if (!root) throw new Error("index.html has no #root");

fitWindow();
ignoreDoubleClicks();
reportPresence();
createRoot(root).render(
  <StrictMode>
    <QueryClientProvider client={cache}>
      <App />
      <Toasts />
    </QueryClientProvider>
  </StrictMode>,
);
