import type { App, Services } from "../route.js";

export function exportRoutes(_app: App, _services: Services): void {}
