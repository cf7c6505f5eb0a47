import type { App, Services } from "../route.js";

export function sourceRoutes(_app: App, _services: Services): void {}
