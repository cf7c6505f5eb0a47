/** Profiles in clusters, as one stage leaves them. A cluster goes by its root, which is any one member. */
import { grown, Rings } from "../memory/arrays.js";

export class Partition {
  roots = new Int32Array(0);
  readonly rings = new Rings();

  isolate(profile: number): void {
    this.roots = grown(this.roots, profile + 1);
    this.roots[profile] = profile;
    this.rings.isolate(profile);
  }

  /** Puts a profile that has just been isolated in the cluster of `root`. */
  attach(profile: number, root: number): void {
    this.roots[profile] = root;
    this.rings.join(profile, root);
  }

  members(profile: number): number[] {
    return this.rings.members(profile);
  }

  isAlone(profile: number): boolean {
    return this.rings.next[profile] === profile;
  }
}
