import type { Duty } from "../worker/duty.js";

export const samplingDuties: Duty[] = [];
