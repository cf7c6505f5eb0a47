import { checkDuties } from "./checks/duties.js";
import { webhookDuty } from "./outbound/webhook-delivery.js";
import { pullDuties } from "./pulls/duties.js";
import { samplingDuties } from "./services/sampling.js";
import type { Duty } from "./worker/duty.js";

export const DUTIES: Duty[] = [webhookDuty, ...pullDuties, ...checkDuties, ...samplingDuties];
