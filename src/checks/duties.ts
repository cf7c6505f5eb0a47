import type { Duty } from "../worker/duty.js";

export const checkDuties: Duty[] = [];
