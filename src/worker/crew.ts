/** The lanes that one worker owns. It runs on a thread of its own, so the engine never holds up the API or the queue. */

import { Problem } from "../../core/errors.js";
import { EDGES_LANE, ERASURE_LANE, REPLAY_LANE } from "../state/lanes.js";
import type { Store } from "../store/store.js";
import { Binder } from "./binder.js";
import { EntityIds } from "./entity-ids.js";
import { Eraser } from "./eraser.js";
import { Lane, type LaneWorker } from "./lane.js";
import type { Question } from "./questions.js";
import { Replayer } from "./replayer.js";
import { Shard } from "./shard.js";

export interface Crew {
  /** Does one batch, and says whether there was one. A new epoch starts the lane from the store. */
  step(lane: string, epoch: number): Promise<boolean>;
  answer(lane: string, question: Question): Promise<unknown>;
  /** Cuts short the batch under way, which may take minutes. */
  interrupt(lane: string): Promise<void>;
  /** Frees the memory of a lane that another worker has taken. */
  release(lane: string): Promise<void>;
  close(): Promise<void>;
}

export function createCrew(store: Store, wake: (lane: string) => void): Crew {
  const ids = new EntityIds(store);
  const held = new Map<string, { lane: Lane; worker: LaneWorker }>();
  const workerOf = (lane: Lane): LaneWorker => {
    if (lane.name === REPLAY_LANE) return new Replayer(lane);
    if (lane.name === ERASURE_LANE) return new Eraser(lane);
    return lane.name === EDGES_LANE ? new Binder(lane) : new Shard(lane, ids);
  };
  return {
    step(name, epoch) {
      let work = held.get(name);
      if (work?.lane.epoch !== epoch) {
        const lane = new Lane(store, name, epoch, wake);
        work = { lane, worker: workerOf(lane) };
        held.set(name, work);
      }
      return work.worker.step();
    },
    async interrupt(name) {
      held.get(name)?.lane.interrupt();
    },
    async answer(name, question) {
      const worker = held.get(name)?.worker;
      if (worker instanceof Shard) return worker.answer(question);
      throw new Problem("unavailable", "No worker has loaded this entity type yet. Try again shortly.");
    },
    async release(name) {
      held.delete(name);
    },
    close: () => store.close(),
  };
}
