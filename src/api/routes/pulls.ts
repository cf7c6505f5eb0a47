import type { App, Services } from "../route.js";

export function pullRoutes(_app: App, _services: Services): void {}
