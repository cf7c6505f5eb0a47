/** Email addresses. The key is the address in lower case, without any display name. */
import { defineLevels, type Kind, type Ladder, PLACEHOLDER, unusable } from "./kind.js";
import { flatText, isOneSlip, isPlaceholder, MAX_TEXT_LENGTH, wordSet, wordsOf } from "./spelling.js";

const MAX_LENGTH = 254;
const ADDRESS = /^[^\s@<>,;\p{Cc}]+@[^\s@<>,;.\p{Cc}]+(?:\.[^\s@<>,;.\p{Cc}]+)*$/u;
const NOBODY =
  /^(?:(?:no[-_.]?reply|do[-_.]?not[-_.]?reply)(?:[-+][^@]*)?|no[-_.]?e?mail|none|null|nobody|unknown|n\/a|mailer-daemon)@|^(?:test@test|na@na|x+@x+)\./;
const ROLES =
  wordSet(`accounting accounts admin ap billing bookings careers contact enquiries family finance hello
  help hr info inquiries invoices mail marketing office orders postmaster reception sales service support team webmaster`);

const mailboxOf = (key: string): string => key.slice(0, key.indexOf("@"));

export const email: Kind = {
  parse(sent) {
    const text = flatText(sent, MAX_TEXT_LENGTH).toLowerCase();
    const bracketed = text.endsWith(">") ? text.slice(text.lastIndexOf("<") + 1, -1).trim() : text;
    const key = bracketed.startsWith("mailto:") ? bracketed.slice("mailto:".length) : bracketed;
    if (key.length <= MAX_LENGTH && ADDRESS.test(key)) return NOBODY.test(key) ? PLACEHOLDER : { key };
    return isPlaceholder(wordsOf(text).join(" ")) ? PLACEHOLDER : unusable("it is not one email address");
  },
  canonical: (key) => key,
  quality: (key) => (ROLES.has(mailboxOf(key)) ? 0.6 : 1),
};

const { levels, at } = defineLevels({
  exact: ["equal", 0.62, 0.00000003],
  alias: ["close", 0.01, 0.00000001],
  misspelled: ["close", 0.02, 0.0000002],
  sameMailboxName: ["compatible", 0.03, 0.00002],
  different: ["different", 0.32, 0.99998],
});

/** Without a +tag or dots, which mostly lead to one inbox. */
function plainAddress(key: string): string {
  const mailbox = mailboxOf(key);
  return /[+.]/.test(mailbox) ? mailbox.replace(/\+.*|\./g, "") + key.slice(mailbox.length) : key;
}

const digitsOf = (text: string): string => text.replace(/\D/g, "");

function compare(a: string, b: string): number {
  if (a === b) return at.alias;
  // ann1@ and ann2@, or jlee@ and klee@, are two people's addresses.
  if (isOneSlip(a, b) && a[0] === b[0] && a.indexOf("@") >= 5 && digitsOf(a) === digitsOf(b))
    return at.misspelled;
  const end = a.indexOf("@");
  if (end < 4 || b[end] !== "@") return at.different;
  const mailbox = a.slice(0, end);
  return b.startsWith(mailbox) && !ROLES.has(mailbox) ? at.sameMailboxName : at.different;
}

export const emailLadder: Ladder<string> = {
  levels,
  prepare: plainAddress,
  compare,
  sketch: plainAddress,
  anchors(key) {
    const plain = plainAddress(key);
    return [mailboxOf(plain), plain].map((part) => plain[0] + digitsOf(part));
  },
  vagueness: (key) => (ROLES.has(mailboxOf(key)) ? 8 : 0),
};
