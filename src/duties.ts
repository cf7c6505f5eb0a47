import { webhookDuty } from "./outbound/webhook-delivery.js";
import type { Duty } from "./worker/duty.js";

export const DUTIES: Duty[] = [webhookDuty];
