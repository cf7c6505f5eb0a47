/** Threads and the command line run from dist/, so it must be as new as the sources. */
export { build as setup } from "../../scripts/checkout.mjs";
