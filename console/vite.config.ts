import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

// The tests build under NODE_ENV=test, which would leave React's slow development build in dist/.
if (process.argv.includes("build")) process.env.NODE_ENV = "production";

export default defineConfig({
  plugins: [react()],
  build: {
    outDir: "../dist/console",
    emptyOutDir: true,
    // The content security policy allows no `data:` URL.
    assetsInlineLimit: 0,
    // These have `light-dark()`, which the theme switch needs left as it is.
    cssTarget: ["chrome123", "firefox120", "safari17.5"],
    reportCompressedSize: false,
    // The bundle holds others' code and a font, whose licences must go with it.
    license: { fileName: "licences.md" },
  },
  server: { proxy: { "/v1": process.env.ONEFOLD_URL ?? "http://127.0.0.1:7400" } },
});
