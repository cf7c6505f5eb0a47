import type { App, Services } from "../route.js";

export function consoleRoutes(_app: App, _services: Services): void {}
