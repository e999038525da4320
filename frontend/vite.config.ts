import { defineConfig } from "vite";

export default defineConfig({
  build: {
    // The content security policy allows no data: URLs.
    assetsInlineLimit: 0,
    // The licences of what is bundled, which build/notices puts in the packages.
    license: { fileName: "licences.json" },
    // The web view is the system's, and may be years older than its browser.
    target: ["safari16", "chrome110"],
    rolldownOptions: { checks: { moduleLevelDirective: false } },
  },
});
