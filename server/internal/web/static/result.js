// The button that verifies the proof on a result's page.

import { offerCheck, verifyResult } from "./verify.js";

offerCheck("verify", "verified", async (engine, { proof, claim }) => {
  await verifyResult(engine, proof, JSON.parse(claim));
  return "Verified in this browser. The proof holds under this server’s keys, and shows this ending.";
});
