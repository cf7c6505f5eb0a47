/** Words that tell little about which thing is meant, for use until a model has counted the data's own. */
import { wordSet } from "../spelling.js";

export const STOP_WORDS = wordSet(
  "a an and at by for from in of on or the to with de del der des die du el en et la le les und van von y",
);

const GENERIC_WORDS =
  wordSet(`academy agency america american associates association bank bar cafe capital care
  center central church city clinic club college community consulting council county department development east
  electric engineering enterprises europe financial foundation global grill group health high holding holdings
  hospital hotel house industries institute insurance international investments management manufacturing market
  media medical national network new north office partners products research restaurant saint school service
  services shop society software solutions south state store systems technologies technology trading trust united
  university usa west`);

export function builtInWordWeight(word: string): number {
  if (STOP_WORDS.has(word)) return 0.1;
  return GENERIC_WORDS.has(word) || word.length === 1 ? 0.35 : 1;
}
