// The operations of the claimed roles. Each takes a request's input and keeps no state (DRV-4).

import { split } from "./allocation.mjs";
import { selectAndCompare } from "./baselines.mjs";
import { canonicalForm, digestOf } from "./canonical.mjs";
import {
  openCommitment,
  readCommitment,
  replayAllocation,
  revealAllocation,
  sealCommitment,
  shareCommitment,
} from "./commitment.mjs";
import { readJson } from "./json-reader.mjs";
import { readRun } from "./record.mjs";
import { comparisonReport } from "./report.mjs";
import { readStore } from "./store.mjs";
import { readPolicy } from "./trust.mjs";

// A driver that lists `strict` is asked for no other profile, so the inputs' `profile` is not read.
const HELLO = {
  name: "veridelta-node-example",
  version: "1.0.0",
  roles: ["canonical", "comparator", "allocator"],
  profiles: ["strict"],
};

/** The bytes that a `Text` stands for. */
function bytesOf(text) {
  return typeof text === "string" ? Buffer.from(text, "utf8") : Buffer.from(text.base64, "base64");
}

function encode({ document }) {
  return readJson(bytesOf(document));
}

function digest({ document }) {
  return { digest: digestOf(readJson(bytesOf(document))) };
}

function identify({ record }) {
  return { run_id: readRun(bytesOf(record)).id };
}

function compare(input) {
  // If both records are invalid, the refusal is the baseline's (CMP-1).
  const baseline = readRun(bytesOf(input.baseline));
  const current = readRun(bytesOf(input.current));
  return comparisonReport({ baseline, current, mode: "explicit-run-id" });
}

function select({ runs, current, baseline }) {
  const stored = runs.map(({ run_id, record }) => ({
    id: run_id,
    bytes: record === null ? null : bytesOf(record),
  }));
  return selectAndCompare(readStore(stored), current, baseline);
}

const policyOf = (input) => readPolicy(bytesOf(input.policy), input.policyPin);
const commitmentOf = (input) => readCommitment(policyOf(input), bytesOf(input.commitment), input.commitmentPin);
const reveal = (input) => revealAllocation(commitmentOf(input), bytesOf(input.reveal));

function seal(input) {
  const signatures = { AUTHOR: input.authorSignature, REVIEWER: input.reviewerSignature };
  return sealCommitment(policyOf(input), input.projection, signatures);
}

/** A result travels as the text of its canonical form (DRV-3). */
function inCanonicalForm(operation) {
  return (input) => canonicalForm(operation(input));
}

export const OPERATIONS = new Map([
  ["hello", () => JSON.stringify(HELLO)],
  ["canonical.encode", inCanonicalForm(encode)],
  ["canonical.digest", inCanonicalForm(digest)],
  ["comparator.identify", inCanonicalForm(identify)],
  ["comparator.compare", inCanonicalForm(compare)],
  ["comparator.select", inCanonicalForm(select)],
  ["allocator.split", inCanonicalForm(({ request }) => split(bytesOf(request)))],
  ["allocator.share", inCanonicalForm((share) => ({ shareCommitmentDigest: shareCommitment(share) }))],
  ["allocator.seal", inCanonicalForm(seal)],
  ["allocator.open", inCanonicalForm((input) => openCommitment(commitmentOf(input), input.shares))],
  ["allocator.reveal", inCanonicalForm(reveal)],
  ["allocator.replay", inCanonicalForm((input) => replayAllocation(reveal(input), bytesOf(input.allocation)))],
]);
